#include "graph/components.h"

#include <algorithm>
#include <atomic>

#include "base/slab.h"
#include "base/threads.h"

namespace amble {
namespace {

// Union-find for many threads. A node's parent is never a later node, so whatever the order of the unions,
// each component ends with its first node as the root.
class Forest {
 public:
  explicit Forest(std::size_t nodes) : steps_back_(nodes) {}

  NodeIndex root(NodeIndex node) {
    for (NodeIndex parent = parent_of(node); parent != node; parent = parent_of(node)) {
      // Halves the path.
      const NodeIndex above = parent_of(parent);
      if (above == parent) return parent;
      steps_back_[node].store(node - above, std::memory_order_relaxed);
      node = above;
    }
    return node;
  }

  void unite(NodeIndex first, NodeIndex second) {
    for (first = root(first), second = root(second); first != second;
         first = root(first), second = root(second)) {
      if (first < second) std::swap(first, second);
      NodeIndex of_root = 0;
      if (steps_back_[first].compare_exchange_weak(of_root, first - second, std::memory_order_relaxed))
        return;
    }
  }

 private:
  NodeIndex parent_of(NodeIndex node) const {
    return node - steps_back_[node].load(std::memory_order_relaxed);
  }

  // From each node to its parent, so that zeros are a forest of roots.
  Slab<std::atomic<NodeIndex>> steps_back_;
};

}  // namespace

// Afforest (Sutton, Ben-Nun and Barak, 2018): two links of each node already join most of a giant component,
// whose nodes' other links then need no look. Those that lead out of it are seen from their far ends.
ConnectedComponents connected_components(const Graph& graph) {
  constexpr std::size_t kFirstLinks = 2;
  const NodeIndex nodes = graph.node_count();
  const auto for_each_node = [&](auto visit) {
    parallel_blocks(nodes, 4096, [&](std::size_t begin, std::size_t end) {
      for (auto node = static_cast<NodeIndex>(begin); node < end; ++node) visit(node);
    });
  };
  Forest forest(nodes);
  for_each_node([&](NodeIndex node) {
    for (const NodeIndex target : graph.neighbours(node).first(std::min(kFirstLinks, graph.degree(node))))
      forest.unite(node, target);
  });
  // The end of a random arc most likely lies in the giant.
  const bool skips = !graph.directed && graph.arc_count() > 0;
  const NodeIndex giant = skips ? forest.root(graph.targets[graph.arc_count() / 2]) : kNoNode;
  for_each_node([&](NodeIndex node) {
    if (graph.degree(node) <= kFirstLinks || (skips && forest.root(node) == forest.root(giant))) return;
    for (const NodeIndex target : graph.neighbours(node).subspan(kFirstLinks)) forest.unite(node, target);
  });
  ConnectedComponents components = {std::vector<NodeIndex>(nodes)};
  std::vector<NodeIndex>& numbers = components.of_node;
  for_each_node([&](NodeIndex node) { numbers[node] = forest.root(node); });
  // In order, each root gives way to its component's number before the others ask for it.
  for (NodeIndex node = 0; node < nodes; ++node) {
    const bool is_root = numbers[node] == node;
    numbers[node] = is_root ? static_cast<NodeIndex>(components.sizes.size()) : numbers[numbers[node]];
    if (is_root) components.sizes.push_back(0);
    ++components.sizes[numbers[node]];
  }
  return components;
}

}  // namespace amble
