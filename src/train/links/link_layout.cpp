#include "train/links/link_layout.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "graph/kinds.h"
#include "model/relations_by_types.h"

namespace amble {
namespace {

// A kind of node that chance would give this many links within itself, and has none, avoids them.
constexpr double kTellingLinks = 10;

// Colours the kinds, so that one without links within itself is apart from those that it links to. Kinds that
// say nothing about the links end up together.
Array<PoolIndex> pools_of_kinds(const Graph& graph, Array<TypeIndex> kinds) {
  if (kinds.empty()) return kinds;
  const std::size_t count = std::ranges::max(kinds) + std::size_t{1};
  std::vector<absl::flat_hash_set<TypeIndex>> linked(count);
  std::vector<double> ends(count);
  bool any_within = false;
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    for (const NodeIndex target : graph.neighbours(node)) {
      if (target == node) continue;
      linked[kinds[node]].insert(kinds[target]);
      linked[kinds[target]].insert(kinds[node]);
      ++ends[kinds[node]];
      ++ends[kinds[target]];
      any_within |= kinds[node] == kinds[target];
    }
  }
  const auto avoids_itself = [&](TypeIndex kind) {
    const double by_chance = ends[kind] * ends[kind] / (8 * static_cast<double>(graph.arc_count()));
    return !linked[kind].contains(kind) && (!any_within || by_chance >= kTellingLinks);
  };
  std::vector<PoolIndex> colours;
  for (TypeIndex kind = 0; colours.size() < count; ++kind) {
    absl::flat_hash_set<PoolIndex> taken;
    for (const TypeIndex other : linked[kind]) {
      if (other < kind && (avoids_itself(kind) || avoids_itself(other))) taken.insert(colours[other]);
    }
    colours.push_back(0);
    while (taken.contains(colours.back())) ++colours.back();
  }
  for (TypeIndex& kind : kinds) kind = colours[kind];
  return kinds;
}

}  // namespace

LinkLayout::LinkLayout(const Graph& graph) : directed(graph.directed) {
  if (graph.sides.empty()) {
    pools = pools_of_kinds(graph, node_kinds(graph));
  } else {
    for (const std::uint8_t side : graph.sides) pools.push_back(side == 1 ? 1 : 0);
  }
  if (!pools.empty()) pool_count = std::ranges::max(pools) + std::size_t{1};
  if (!has_parallel_relations(graph)) return;
  turns = graph.relations.size();
  for (const Relation& relation : graph.relations) {
    near_turns.push_back(static_cast<TurnIndex>(near_turns.size()));
    far_turns.push_back(relation.inverse == kNoRelation ? static_cast<TurnIndex>(turns++) : relation.inverse);
  }
}

TurnIndex LinkLayout::turn(RelationIndex relation, bool incoming) const {
  if (has_relations()) return (incoming ? far_turns : near_turns)[relation];
  return directed && incoming ? 1 : 0;
}

}  // namespace amble
