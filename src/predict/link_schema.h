#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "amble/graph.h"
#include "graph/kinds.h"

namespace amble {

/// Which nodes one relation links. A graph without relations has the one relation 0.
struct RelationSchema {
  /// Without self loops, sorted by source.
  std::vector<std::pair<NodeIndex, NodeIndex>> arcs;
  /// How many nodes have such an arc.
  std::size_t sources = 0;
  /// Both sorted.
  std::vector<TypeIndex> source_types;
  std::vector<TypeIndex> target_types;
  /// Set in a graph without types if no node is both a source and a target of it, as with films and genres.
  bool bipartite = false;
  /// Whether another relation joins the same two types, as "buys" and "views" do.
  bool has_parallel_relation = false;
};

struct RelationShare {
  RelationIndex relation = 0;
  float share = 0;
};

/// The schema of a graph, inferred from its arcs: which new links would make sense. The graph must outlive
/// it.
class LinkSchema {
 public:
  explicit LinkSchema(const Graph& graph);

  const RelationSchema& of(RelationIndex relation) const { return relations_[relation]; }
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
  void count_arcs();

  const Graph& graph_;
  std::vector<RelationSchema> relations_;
  std::vector<std::vector<RelationIndex>> started_by_type_;
  std::vector<std::size_t> type_sizes_;
  /// 0, 1 or kNoSide for each node of such a graph; else empty.
  std::vector<std::uint8_t> sides_;
};

}  // namespace amble
