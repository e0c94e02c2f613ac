#pragma once

#include <cmath>
#include <map>
#include <set>
#include <string_view>
#include <tuple>

#include "amble/graph.h"

namespace amble {

inline std::string_view broken_arcs(const Graph& graph) {
  std::map<std::tuple<NodeIndex, NodeIndex, RelationIndex>, float> arcs;
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
      const std::tuple key(node, graph.targets[arc], graph.relation(arc));
      if (!arcs.empty() && key <= arcs.rbegin()->first) return "arcs are unsorted or repeat";
      if (graph.targets[arc] >= graph.node_count()) return "a target is out of range";
      if (graph.relation(arc) > 0 && graph.relation(arc) >= graph.relations.size())
        return "a relation is unknown";
      if (!(graph.weight(arc) > 0) || !std::isfinite(graph.weight(arc))) return "a weight is not positive";
      arcs[key] = graph.weight(arc);
    }
  }
  if (graph.directed) return {};
  for (const auto& [key, weight] : arcs) {
    const auto [source, target, relation] = key;
    const RelationIndex inverse = graph.relations.empty() ? 0 : graph.relations[relation].inverse;
    const auto back = arcs.find({target, source, inverse});
    if (back == arcs.end() || std::abs(back->second - weight) > 1e-6F * weight) return "an arc has no twin";
  }
  return {};
}

/// Which promise of amble/graph.h the graph breaks; empty if none.
inline std::string_view broken_invariant(const Graph& graph) {
  const auto fits = [](const auto& array, std::size_t size) { return array.empty() || array.size() == size; };
  if (graph.offsets.size() != graph.ids.size() + 1 || graph.offsets.back() != graph.arc_count() ||
      !fits(graph.weights, graph.arc_count()) || !fits(graph.arc_relations, graph.arc_count()) ||
      !fits(graph.node_types, graph.ids.size()) || !fits(graph.texts.offsets, graph.ids.size() + 1)) {
    return "an array has the wrong length";
  }
  std::set<std::string_view> ids;
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    if (graph.ids[node].empty() || !ids.insert(graph.ids[node]).second) return "an id is empty or repeats";
    if (!graph.node_types.empty() && graph.type(node) >= graph.type_names.size()) return "a type is unknown";
    for (const WordIndex word : graph.texts.of(node)) {
      if (word >= graph.texts.vocabulary.size()) return "a word is unknown";
    }
  }
  return broken_arcs(graph);
}

}  // namespace amble
