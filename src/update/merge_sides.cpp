#include <algorithm>

#include "update/merge.h"

namespace amble {
namespace {

std::uint8_t opposite(std::uint8_t side) {
  return side == 0 ? 1 : 0;
}

/// Gives the nodes without a side that `start` leads to the side that their distance from it implies.
void spread_side(NodeIndex start, Graph& graph) {
  for (std::vector<NodeIndex> stack = {start}; !stack.empty();) {
    const NodeIndex node = stack.back();
    stack.pop_back();
    for (const NodeIndex next : graph.neighbours(node)) {
      if (graph.sides[next] != kNoSide) continue;
      graph.sides[next] = opposite(graph.sides[node]);
      stack.push_back(next);
    }
  }
}

/// By the known neighbours first, since a change may have its columns the other way round.
void settle_undirected(const Graph& change, std::span<const NodeIndex> nodes, Merged& merged) {
  Graph& graph = merged.graph;
  for (const Arc& arc : merged.fresh_arcs) {
    if (graph.sides[arc.source] == kNoSide || graph.sides[arc.target] != kNoSide) continue;
    graph.sides[arc.target] = opposite(graph.sides[arc.source]);
    spread_side(arc.target, graph);
  }
  for (NodeIndex own = 0; own < nodes.size(); ++own) {
    if (graph.sides[nodes[own]] != kNoSide || change.degree(own) == 0) continue;
    // Nodes are numbered as they appear, so without sides the first is taken for a source.
    graph.sides[nodes[own]] = change.sides.empty() ? 0 : change.sides[own];
    spread_side(nodes[own], graph);
  }
}

}  // namespace

void merge_sides(const Graph& old, const Graph& change, std::span<const NodeIndex> nodes, Merged& merged) {
  if (old.sides.empty()) return;
  Array<std::uint8_t>& sides = merged.graph.sides;
  sides = old.sides;
  sides.resize(merged.graph.node_count(), kNoSide);
  if (old.directed) {
    for (const Arc& arc : merged.fresh_arcs) {
      if (sides[arc.source] == kNoSide) sides[arc.source] = 0;
      if (sides[arc.target] == kNoSide) sides[arc.target] = 1;
    }
  } else {
    settle_undirected(change, nodes, merged);
  }
  const auto crosses = [&](const Arc& arc) {
    return sides[arc.source] != sides[arc.target] && (!old.directed || sides[arc.source] == 0);
  };
  if (!std::ranges::all_of(merged.fresh_arcs, crosses)) sides = {};
}

}  // namespace amble
