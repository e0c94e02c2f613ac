#include "graph/components.h"

#include <algorithm>
#include <numeric>

namespace amble {

// Union-find, in which a node's parent is never a later node.
ConnectedComponents connected_components(const Graph& graph) {
  std::vector<NodeIndex> parents(graph.node_count());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](NodeIndex node) {
    while (parents[node] != node) node = parents[node] = parents[parents[node]];
    return node;
  };
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    NodeIndex own = root(node);
    for (const NodeIndex target : graph.neighbours(node)) {
      if (target > node && !graph.directed) break;
      const NodeIndex other = root(target);
      if (other == own) continue;
      parents[std::max(own, other)] = std::min(own, other);
      own = std::min(own, other);
    }
  }
  // In order, each parent gives way to its component's number before its children ask for it.
  std::vector<NodeIndex> sizes;
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    const bool is_root = parents[node] == node;
    parents[node] = is_root ? static_cast<NodeIndex>(sizes.size()) : parents[parents[node]];
    if (is_root) sizes.push_back(0);
    ++sizes[parents[node]];
  }
  return {std::move(parents), std::move(sizes)};
}

}  // namespace amble
