#include "spectral/components.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/threads.h"
#include "kernels/dense.h"
#include "linalg/standardiser.h"

namespace amble {
namespace {

constexpr std::size_t kFewestNodes = 100;
// Vectors have no room for the communities of more.
constexpr std::size_t kMostComponents = 64;

// For each node, the first node of its component.
std::vector<NodeIndex> first_members(const Graph& graph) {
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
  for (NodeIndex& parent : parents) parent = parents[parent];
  return parents;
}

}  // namespace

LargeComponents::LargeComponents(const Graph& graph) : ranks_(graph.node_count(), kSmall) {
  const std::vector<NodeIndex> firsts = first_members(graph);
  std::vector<NodeIndex> sizes(firsts.size());
  for (const NodeIndex first : firsts) ++sizes[first];
  const auto largest = static_cast<NodeIndex>(std::ranges::max_element(sizes) - sizes.begin());
  std::vector<NodeIndex> large;
  for (NodeIndex first = 0; first < sizes.size(); ++first) {
    if (first == largest || sizes[first] >= kFewestNodes) large.push_back(first);
  }
  std::ranges::sort(large, std::greater(), [&](NodeIndex first) { return std::pair(sizes[first], ~first); });
  count_ = std::min(large.size(), kMostComponents);
  one_has_most_ = 2 * std::size_t{sizes[largest]} > sizes.size();
  for (std::size_t rank = 0; rank < count_; ++rank) ranks_[large[rank]] = static_cast<std::uint8_t>(rank);

  double nodes = 0;
  double arcs = 0;
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    ranks_[node] = ranks_[firsts[node]];
    if (ranks_[node] == kSmall) continue;
    ++nodes;
    arcs += static_cast<double>(graph.degree(node));
  }
  mean_degree_ = (graph.directed ? 2 : 1) * arcs / nodes;
}

void LargeComponents::centre(Bfloat16Matrix& matrix) const {
  matrix.change_rows([](std::size_t /*node*/, std::span<float> row) { set_length(row, 1); });
  matrix.standardise(ranks_, count_);
}

void LargeComponents::set_apart(Matrix& table, std::size_t dimensions, Random random) const {
  Matrix places(count_, table.columns());
  for (std::size_t rank = one_has_most_ ? 1 : 0; rank < count_; ++rank) {
    for (float& value : places.row(rank).first(dimensions)) value = random.unit() - 0.5F;
    set_length(places.row(rank), 1);
  }
  parallel_blocks(table.rows(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) {
      if (ranks_[node] == kSmall || (ranks_[node] == 0 && one_has_most_)) continue;
      kernels::add_scaled(places.row(ranks_[node]).data(), 1, table.columns(), table.row(node).data());
    }
  });
}

}  // namespace amble
