#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "amble/eval.h"

namespace amble {

struct LabelledNode {
  NodeIndex node;
  /// A view of Labels::of_node.
  std::span<const std::uint32_t> labels;
};

/// The labelled nodes of a model, in the order of the labels.
struct Labelled {
  std::vector<LabelledNode> nodes;
  /// How many labels occur among them.
  std::size_t distinct = 0;
  bool multi_label = false;
};

/// Throws InputError for a node without a vector, unless told to skip those, and for fewer than two labels.
Labelled match_labels(const Model& model, const Labels& labels, bool skip_missing, const Control& control);

Option skip_missing_option(bool& field);

}  // namespace amble
