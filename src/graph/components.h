#pragma once

#include <vector>

#include "amble/graph.h"

namespace amble {

/// The connected components of a network, whatever the direction of its links.
struct ConnectedComponents {
  /// For each node, its component. They are numbered in the order of their first nodes.
  std::vector<NodeIndex> of_node;
  std::vector<NodeIndex> sizes;
};

ConnectedComponents connected_components(const Graph& graph);

}  // namespace amble
