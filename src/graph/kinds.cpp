#include "graph/kinds.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <vector>

#include "base/sort_distinct.h"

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

std::vector<std::vector<NodeIndex>> relation_targets(const Graph& graph) {
  std::vector<std::vector<NodeIndex>> targets(graph.relations.size());
  if (targets.empty()) return targets;
  for (ArcIndex arc = 0; arc < graph.arc_count(); ++arc)
    targets[graph.relation(arc)].push_back(graph.targets[arc]);
  for (std::vector<NodeIndex>& nodes : targets) {
    sort_distinct(nodes);
  }
  return targets;
}

// Two-colours the graph, and gives up at an odd cycle. Nodes are numbered as they appear, so the first of
// each component is from the same column of the table, and the colours agree across components.
Array<std::uint8_t> sides_by_colouring(const Graph& graph) {
  if (graph.directed) return {};
  Array<std::uint8_t> sides(graph.node_count(), kNoSide);
  std::vector<NodeIndex> reached;
  for (NodeIndex first = 0; first < graph.node_count(); ++first) {
    if (sides[first] != kNoSide || graph.degree(first) == 0) continue;
    sides[first] = 0;
    reached.push_back(first);
    for (std::size_t next = reached.size() - 1; next < reached.size(); ++next) {
      const NodeIndex node = reached[next];
      for (const NodeIndex neighbour : graph.neighbours(node)) {
        if (sides[neighbour] == sides[node]) return {};
        if (sides[neighbour] != kNoSide) continue;
        sides[neighbour] = sides[node] ^ 1U;
        reached.push_back(neighbour);
      }
    }
  }
  // Any forest has two sides, which then mean nothing.
  if (graph.arc_count() <= 2 * reached.size()) return {};
  return sides;
}

}  // namespace amble
