#include "predict/link_schema.h"

#include <algorithm>

#include "model/relations_by_types.h"

namespace amble {
namespace {

constexpr std::size_t kMostRelations = 8;

template <class T>
void add_sorted(std::vector<T>& values, T value) {
  const auto place = std::ranges::lower_bound(values, value);
  if (place == values.end() || *place != value) values.insert(place, value);
}

std::size_t arcs_from(const RelationSchema& relation, NodeIndex node) {
  const auto source = &std::pair<NodeIndex, NodeIndex>::first;
  return static_cast<std::size_t>(std::ranges::upper_bound(relation.arcs, node, {}, source) -
                                  std::ranges::lower_bound(relation.arcs, node, {}, source));
}

}  // namespace

LinkSchema::LinkSchema(const Graph& graph)
    : graph_(graph),
      relations_(std::max<std::size_t>(graph.relations.size(), 1)),
      started_by_type_(std::max<std::size_t>(graph.type_names.size(), 1)),
      type_sizes_(started_by_type_.size()) {
  count_arcs();
  if (graph.type_names.empty()) {
    const std::vector<bool> bipartite = bipartite_relations(graph);
    for (std::size_t index = 0; index < relations_.size(); ++index)
      relations_[index].bipartite = bipartite[index];
    sides_ = node_sides(graph);
  }
  for (const auto& [types, relations] : relations_by_types(graph)) {
    for (const RelationIndex index : relations) {
      RelationSchema& relation = relations_[index];
      add_sorted(relation.source_types, types.first);
      add_sorted(relation.target_types, types.second);
      add_sorted(started_by_type_[types.first], index);
      relation.has_parallel_relation |= relations.size() > 1 && !relation.bipartite;
    }
  }
}

void LinkSchema::count_arcs() {
  if (relations_.size() == 1) relations_[0].arcs.reserve(graph_.arc_count());
  for (NodeIndex node = 0; node < graph_.node_count(); ++node) {
    ++type_sizes_[graph_.type(node)];
    for (ArcIndex arc = graph_.offsets[node]; arc < graph_.offsets[node + 1]; ++arc) {
      if (graph_.targets[arc] == node) continue;
      RelationSchema& relation = relations_[graph_.relation(arc)];
      if (relation.arcs.empty() || relation.arcs.back().first != node) ++relation.sources;
      relation.arcs.emplace_back(node, graph_.targets[arc]);
    }
  }
}

bool LinkSchema::can_start(NodeIndex node, RelationIndex relation) const {
  const RelationSchema& schema = relations_[relation];
  if (schema.bipartite && (graph_.directed || graph_.degree(node) > 0)) return arcs_from(schema, node) > 0;
  return !schema.arcs.empty() && std::ranges::binary_search(schema.source_types, graph_.type(node));
}

std::vector<RelationShare> LinkSchema::likely_relations(NodeIndex node,
                                                        const std::vector<bool>& wanted) const {
  std::vector<RelationShare> shares;
  for (const RelationIndex index : started_by_type_[graph_.type(node)]) {
    if (!wanted[index] || !can_start(node, index)) continue;
    const RelationSchema& relation = relations_[index];
    const auto sources = static_cast<float>(relation.sources);
    const auto has = static_cast<float>(arcs_from(relation, node));
    // For a node with such arcs: their number times the share of the relation's arcs that are not their
    // source's first, which is 0 where no node has two, as with a birthplace. For a node with none: the share
    // of its type that has one.
    shares.push_back({index, has > 0 ? has * (1 - sources / static_cast<float>(relation.arcs.size()))
                                     : sources / static_cast<float>(type_sizes_[graph_.type(node)])});
  }
  std::ranges::stable_sort(shares, std::greater(), &RelationShare::share);
  shares.resize(std::min(shares.size(), kMostRelations));
  float total = 0;
  for (const RelationShare& relation : shares) total += relation.share;
  for (RelationShare& relation : shares) {
    relation.share = total > 0 ? relation.share / total : 1 / static_cast<float>(shares.size());
  }
  std::erase_if(shares, [](const RelationShare& relation) { return relation.share == 0; });
  return shares;
}

}  // namespace amble
