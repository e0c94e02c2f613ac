#include "sampling/graph_softmax.h"

#include <algorithm>
#include <cmath>

#include "base/threads.h"
#include "kernels/dense.h"

namespace amble {
namespace {

void grow_tree(const Graph& graph, NodeIndex root, std::span<NodeIndex> parents) {
  std::ranges::fill(parents, kNoNode);
  parents[root] = root;
  std::vector<NodeIndex> queue = {root};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const NodeIndex neighbour : graph.neighbours(queue[next])) {
      if (parents[neighbour] != kNoNode) continue;
      parents[neighbour] = queue[next];
      queue.push_back(neighbour);
    }
  }
}

}  // namespace

float biased_score(const Matrix& table, std::size_t dimensions, NodeIndex from, NodeIndex to) {
  const float* first = table.row(from).data();
  const float* second = table.row(to).data();
  // The whole padded row is the quicker product, and includes the two biases'.
  return kernels::dot(first, second, table.columns()) + (1 - first[dimensions]) * second[dimensions];
}

GraphSoftmax::GraphSoftmax(const Graph& graph, const Matrix& table, std::size_t dimensions, Reach reach,
                           const Control& control)
    : graph_(graph), table_(table), dimensions_(dimensions) {
  if (reach == Reach::kLocal) return;
  const std::size_t nodes = graph.node_count();
  parents_.resize(nodes * nodes);
  parallel_for(nodes, [&](std::size_t root) {
    control.throw_if_cancelled();
    grow_tree(graph, static_cast<NodeIndex>(root), std::span(parents_).subspan(root * nodes, nodes));
  });
}

void GraphSoftmax::list_ways_on(std::span<const NodeIndex> path, Random& random,
                                std::vector<NodeIndex>& ways) const {
  const NodeIndex root = path.front();
  const std::span<const NodeIndex> neighbours = graph_.neighbours(path.back());
  ways.clear();
  if (!parents_.empty()) {
    const NodeIndex* parents = &parents_[std::size_t{root} * graph_.node_count()];
    std::ranges::copy_if(neighbours, std::back_inserter(ways),
                         [&](NodeIndex node) { return node != root && parents[node] == path.back(); });
  } else if (neighbours.size() <= kMostChoices) {
    ways.assign(neighbours.begin(), neighbours.end());
  } else {
    for (std::size_t way = 0; way < kMostChoices; ++way)
      ways.push_back(neighbours[random.below(neighbours.size())]);
  }
  for (const NodeIndex way : ways) kernels::prefetch_row(table_.row(way).data(), table_.columns());
  // Arcs of several relations may lead to one node.
  ways.erase(std::unique(ways.begin(), ways.end()), ways.end());
  if (!parents_.empty()) return;
  std::erase_if(ways, [&](NodeIndex node) {
    return node == root || (path.size() > 1 && std::ranges::binary_search(graph_.neighbours(root), node));
  });
}

NodeIndex GraphSoftmax::choose(NodeIndex from, std::span<const NodeIndex> ways, Random& random) const {
  if (ways.size() == 1) return ways[0];
  thread_local std::vector<float> odds;
  odds.clear();
  for (const NodeIndex way : ways) odds.push_back(biased_score(table_, dimensions_, from, way));
  const float best = std::ranges::max(odds);
  float total = 0;
  for (float& value : odds) value = total += std::exp(std::max(value - best, -60.0F));
  const auto chosen = std::ranges::upper_bound(odds, random.unit() * total) - odds.begin();
  return ways[std::min(static_cast<std::size_t>(chosen), ways.size() - 1)];
}

void GraphSoftmax::draw(NodeIndex root, bool beyond_neighbours, Random& random,
                        std::vector<NodeIndex>& path) const {
  thread_local std::vector<NodeIndex> ways;
  path.assign(1, root);
  while (!parents_.empty() || path.size() < 3) {
    list_ways_on(path, random, ways);
    const NodeIndex back = path.size() > (beyond_neighbours ? 2U : 1U) ? path[path.size() - 2] : kNoNode;
    if (back != kNoNode) ways.push_back(back);
    if (ways.empty()) return path.clear();
    const NodeIndex next = choose(path.back(), ways, random);
    if (next == back) return;
    path.push_back(next);
  }
}

}  // namespace amble
