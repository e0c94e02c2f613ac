#pragma once

#include <vector>

#include "graph/draft.h"

namespace amble {

/// Fills graph.relations, and gives every link of the draft its index among them. The graph's types must be
/// set. Returns, for each relation, that of the arc that a link adds in the other direction, or kNoRelation
/// if it adds none. A graph without relations counts as having the one relation 0.
std::vector<RelationIndex> settle_relations(Draft& draft, Graph& graph);

/// True for one arc of each link, so that an undirected link counts once.
inline bool stands_for_link(const Graph& graph, NodeIndex source, NodeIndex target, RelationIndex relation) {
  if (graph.relations.empty()) return graph.directed || source <= target;
  const RelationIndex inverse = graph.relations[relation].inverse;
  return inverse == relation ? source <= target : relation < inverse;
}

}  // namespace amble
