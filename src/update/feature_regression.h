#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <vector>

#include "amble/graph.h"
#include "amble/matrix.h"

namespace amble {

/// Ridge regression from one source of features to some values of the nodes. A feature counts by its rank
/// among the examples, so that scales and outliers do not matter; a gap has the middle rank. It is solved by
/// conjugate gradients, whose cost follows the entries and not the number of columns.
class FeatureRegression {
 public:
  /// `targets` has a row for each of the `examples`, which have rows in `features`. `features` must outlive
  /// this. For use inside with_threads().
  FeatureRegression(const Features& features, std::span<const NodeIndex> examples, const Matrix& targets);

  /// Adds the prediction to `sum`, or returns false if the node has no row. Safe from several threads.
  bool add_prediction(NodeIndex node, std::span<float> sum) const;

 private:
  struct Entry {
    std::uint32_t column;
    float value;
  };
  using Row = std::vector<Entry>;

  void collect_columns(std::span<const NodeIndex> examples);
  /// Ranks less the rank of 0, so that a sparse row stays sparse.
  Row ranked(NodeIndex node) const;
  void fit(std::span<const Row> rows, const Matrix& targets, std::size_t begin, std::size_t end);

  const Features& features_;
  /// The columns that several examples have, and their values other than 0, in order.
  absl::flat_hash_map<std::uint32_t, std::uint32_t> slots_;
  std::vector<std::vector<float>> values_;
  /// For each of them, how many examples have 0.
  std::vector<std::size_t> zeros_;
  Matrix weights_;
  std::vector<float> intercept_;
  float penalty_ = 0;
};

}  // namespace amble
