#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "amble/graph.h"

namespace amble {

/// What a relation's arcs are like. A graph without relations has the one relation 0.
struct RelationCensus {
  /// Without self loops, by source.
  std::vector<std::pair<NodeIndex, NodeIndex>> arcs;
  std::size_t sources = 0;
  /// Both sorted.
  std::vector<TypeIndex> source_types;
  std::vector<TypeIndex> target_types;
  /// In a graph without types, no node is at both ends of it: its ends are kinds of their own.
  bool own_kinds = false;
  /// Another relation joins the same kinds of node.
  bool has_rival = false;
};

struct RelationShare {
  RelationIndex relation = 0;
  float share = 0;
};

/// Which links a graph could have, judged by those that it has. The graph must outlive it.
class LinkCensus {
 public:
  explicit LinkCensus(const Graph& graph);

  const RelationCensus& of(RelationIndex relation) const { return relations_[relation]; }
  std::size_t relation_count() const { return relations_.size(); }

  /// Whether nodes of this one's kind start arcs of the relation.
  bool can_start(NodeIndex node, RelationIndex relation) const;
  /// False for two users, or two items, of a bipartite graph that has no types to say so.
  bool can_link(NodeIndex source, NodeIndex target) const {
    return sides_.empty() || sides_[source] == kNoSide || sides_[source] != sides_[target];
  }
  /// The few `wanted` relations in which the node's next link is likeliest to be; the shares add up to 1.
  std::vector<RelationShare> likely_relations(NodeIndex node, const std::vector<bool>& wanted) const;

 private:
  static constexpr std::uint8_t kNoSide = 2;

  void count_arcs();
  void find_own_kinds();
  void find_sides();

  const Graph& graph_;
  std::vector<RelationCensus> relations_;
  std::vector<std::vector<RelationIndex>> started_by_type_;
  std::vector<std::size_t> type_sizes_;
  /// 0, 1 or kNoSide for each node of such a graph; else empty.
  std::vector<std::uint8_t> sides_;
};

}  // namespace amble
