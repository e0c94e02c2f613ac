#pragma once

#include <functional>
#include <optional>
#include <span>

#include "amble/graph.h"
#include "update/sparse_regression.h"

namespace amble {

/// Makes a sparse row of a node's words or features, over the columns that several examples have.
struct ContentEncoder {
  std::size_t columns = 0;
  /// Nothing if the node has no such content. Safe from several threads.
  std::function<std::optional<SparseRow>(NodeIndex)> row_of;
};

/// A feature counts by its rank among the examples, so that scales and outliers do not matter; a gap has the
/// middle rank. `features` must outlive the result.
ContentEncoder feature_encoder(const Features& features, std::span<const NodeIndex> examples);

/// Rows of unit length, in which rare words weigh more. `texts` must outlive the result.
ContentEncoder word_encoder(const Texts& texts, std::span<const NodeIndex> examples);

}  // namespace amble
