#pragma once

#include <absl/functional/function_ref.h>

#include <vector>

#include "spectral/transitions.h"

namespace amble {

/// A sample of the nodes that have something, such as text, and of pairs of them that lie near each other.
/// Comparing what the two of a pair have shows whether the links and that thing go together.
struct NearbyPairs {
  /// A few thousand at most.
  std::vector<NodeIndex> nodes;
  /// Each joins one of those to the first other holder that a short walk from it meets. Ordered by the first.
  std::vector<std::pair<NodeIndex, NodeIndex>> pairs;
};

/// The same network always gives the same sample, and a small change to it changes few of the pairs. With
/// `kinds`, the two of a pair are of one kind.
NearbyPairs sample_nearby_pairs(const Transitions& transitions, absl::FunctionRef<bool(NodeIndex)> holds,
                                std::span<const TypeIndex> kinds = {});

}  // namespace amble
