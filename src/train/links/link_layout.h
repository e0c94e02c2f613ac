#pragma once

#include <cstdint>
#include <vector>

#include "amble/graph.h"

namespace amble {

using TurnIndex = std::uint32_t;
using PoolIndex = TypeIndex;

/// What a network's shape decides about its learnt model: which links share a turn, and which nodes compete
/// to be a link's target.
struct LinkLayout {
  explicit LinkLayout(const Graph& graph);

  std::size_t turn_count() const { return near_turns.empty() ? (directed ? 2 : 1) : turns; }
  /// The turn that asks for a link of the relation, from its near or its far end.
  TurnIndex turn(RelationIndex relation, bool incoming) const;
  bool has_relations() const { return !near_turns.empty(); }
  PoolIndex pool(NodeIndex node) const { return pools.empty() ? PoolIndex{0} : pools[node]; }

  bool directed;
  /// One for each relation, or empty where they say no more than the types of their ends.
  std::vector<TurnIndex> near_turns;
  std::vector<TurnIndex> far_turns;
  std::size_t turns = 0;
  /// One for each node, or empty if all are in one. Users and items are in different ones, so that users need
  /// not keep apart from each other to be near their items.
  Array<PoolIndex> pools;
  std::size_t pool_count = 1;
};

}  // namespace amble
