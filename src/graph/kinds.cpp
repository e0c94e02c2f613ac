#include "graph/kinds.h"

#include <map>
#include <numeric>
#include <vector>

namespace amble {

Array<TypeIndex> node_kinds(const Graph& graph) {
  constexpr std::size_t kMostKinds = 16;
  if (!graph.node_types.empty() || graph.relations.empty() ||
      graph.relations.size() > kMostKinds * kMostKinds) {
    return graph.node_types;
  }
  // Each relation has two ends, and ends that meet in a node are one class.
  std::vector<std::size_t> parents(2 * graph.relations.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](std::size_t end) {
    while (parents[end] != end) end = parents[end] = parents[parents[end]];
    return end;
  };
  constexpr TypeIndex kUnknown = 0xFFFF;
  Array<TypeIndex> kinds(graph.node_count(), kUnknown);
  const auto meet = [&](NodeIndex node, std::size_t end) {
    if (kinds[node] == kUnknown) kinds[node] = static_cast<TypeIndex>(end);
    parents[root(end)] = root(kinds[node]);
  };
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
      meet(node, 2 * std::size_t{graph.relation(arc)});
      meet(graph.targets[arc], 2 * std::size_t{graph.relation(arc)} + 1);
    }
  }
  std::map<std::size_t, TypeIndex> numbers;
  for (TypeIndex& kind : kinds) {
    kind = numbers.try_emplace(root(kind == kUnknown ? 0 : kind), numbers.size()).first->second;
  }
  if (numbers.size() > kMostKinds) return {};
  for (std::size_t end = 0; end < parents.size(); end += 2) {
    if (root(end) == root(end + 1)) return {};
  }
  return kinds;
}

}  // namespace amble
