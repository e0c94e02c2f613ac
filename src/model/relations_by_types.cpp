#include "model/relations_by_types.h"

#include <algorithm>

namespace amble {

RelationsByTypes relations_by_types(const Graph& graph) {
  if (graph.relations.empty()) return {{{0, 0}, {0}}};
  RelationsByTypes found;
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
      std::vector<RelationIndex>& relations = found[{graph.type(node), graph.type(graph.targets[arc])}];
      const auto place = std::ranges::lower_bound(relations, graph.relation(arc));
      if (place == relations.end() || *place != graph.relation(arc))
        relations.insert(place, graph.relation(arc));
    }
  }
  return found;
}

bool has_parallel_relations(const Graph& graph) {
  return std::ranges::any_of(relations_by_types(graph),
                             [](const auto& entry) { return entry.second.size() > 1; });
}

}  // namespace amble
