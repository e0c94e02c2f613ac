// A change is read as a graph of its own, in which old nodes have no types and relations are numbered
// afresh. This puts it in the terms of the model, as if both had been read together.

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "amble/error.h"
#include "base/compose.h"
#include "base/shown.h"
#include "graph/draft.h"
#include "graph/limits.h"
#include "graph/names.h"
#include "model/relations_by_types.h"
#include "update/merge.h"

namespace amble {
namespace {

constexpr std::string_view kUntyped = "untyped";

/// The position of `name`, in any of its spellings; or the number of names.
template <class Names, class NameOf = std::identity>
std::uint16_t find_name(const Names& names, const std::string& name, NameOf name_of = {}) {
  auto found = std::ranges::find(names, name, name_of);
  if (found == names.end()) {
    const std::string key = name_key(name);
    found = std::ranges::find_if(
        names, [&](const std::string& known) { return name_key(known) == key; }, name_of);
  }
  return static_cast<std::uint16_t>(found - names.begin());
}

std::string inferred_name(const Graph& graph, NodeIndex source, NodeIndex target) {
  if (graph.type_names.empty()) return "link";
  return graph.type_names[graph.type(source)] + "-" + graph.type_names[graph.type(target)];
}

class Translator {
 public:
  Translator(const Graph& old, const Graph& change, std::span<const NodeIndex> nodes, Graph& merged)
      : old_(old), change_(change), nodes_(nodes), merged_(merged) {}

  std::vector<Arc> run() && {
    std::vector<Arc> arcs = given_arcs();
    settle_types(arcs);
    if (old_.relations.empty()) return arcs;
    for (Arc& arc : arcs) {
      if (arc.relation == kNoRelation) arc.relation = relation_between(arc.source, arc.target);
    }
    for (std::size_t index = arcs.size(); index-- > 0;) {
      const Arc arc = arcs[index];
      const RelationIndex inverse = merged_.relations[arc.relation].inverse;
      if (inverse != kNoRelation) arcs.push_back({arc.target, arc.source, inverse, arc.weight});
    }
    return arcs;
  }

 private:
  /// Without the inverses that reading added. Where the model has relations, an unnamed one is kNoRelation.
  std::vector<Arc> given_arcs() {
    std::vector<Arc> arcs;
    std::vector<std::optional<RelationIndex>> translated(std::max<std::size_t>(change_.relations.size(), 1));
    for (NodeIndex node = 0; node < change_.node_count(); ++node) {
      for (ArcIndex arc = change_.offsets[node]; arc < change_.offsets[node + 1]; ++arc) {
        const NodeIndex target = change_.targets[arc];
        const RelationIndex own = change_.relation(arc);
        if (!old_.relations.empty() && !change_.relations.empty() && change_.relations[own].added) continue;
        if (!translated[own]) translated[own] = translate(own, inferred_name(change_, node, target));
        arcs.push_back({nodes_[node], nodes_[target], *translated[own], change_.weight(arc)});
      }
    }
    return arcs;
  }

  RelationIndex translate(RelationIndex own, const std::string& inferred) {
    if (change_.relations.empty() || change_.relations[own].name == inferred) {
      return old_.relations.empty() ? RelationIndex{0} : kNoRelation;
    }
    const Relation& relation = change_.relations[own];
    if (old_.relations.empty()) {
      throw InputError(
          compose("a new link has the relation {}, but the model's links have none; leave "
                  "the column out with {}, or train again",
                  shown(relation.name), mention("columns")));
    }
    return relation_called(relation.name,
                           relation.inverse == own ? relation.name : inverse_name(relation.name));
  }

  /// Adds it if it is new.
  RelationIndex relation_called(const std::string& name, const std::string& inverse_name) {
    std::vector<Relation>& relations = merged_.relations;
    const RelationIndex index = find_name(relations, name, &Relation::name);
    if (index < relations.size()) return index;
    if (index >= 2 * kMaxRelations)
      throw InputError(fmt::format("there are more than {} relations", kMaxRelations));
    relations.push_back({.name = name, .inverse = merged_.directed ? kNoRelation : index});
    if (merged_.directed || inverse_name == name) return index;
    relations.back().inverse = static_cast<RelationIndex>(index + 1);
    relations.push_back({.name = inverse_name, .inverse = index, .added = true});
    return index;
  }

  /// For a link that names none: the pair of types, or the model's only relation between them.
  RelationIndex relation_between(NodeIndex source, NodeIndex target) {
    const std::string name = inferred_name(merged_, source, target);
    if (const RelationIndex index = find_name(merged_.relations, name, &Relation::name);
        index < merged_.relations.size())
      return index;
    const auto found = joins().find({merged_.type(source), merged_.type(target)});
    if (found == joins().end())
      return relation_called(
          name, inferred_name(merged_, target, source));  // NOLINT(readability-suspicious-call-argument)
    if (found->second.size() == 1) return found->second[0];
    std::vector<std::string> names;
    for (const RelationIndex relation : found->second) names.push_back(old_.relations[relation].name);
    throw InputError(fmt::format("the link between {} and {} could be any of {}; add a relation column",
                                 shown(merged_.ids[source]), shown(merged_.ids[target]), listed(names)));
  }

  const RelationsByTypes& joins() {
    if (!joins_) joins_ = relations_by_types(old_);
    return *joins_;
  }

  void settle_types(std::span<const Arc> arcs) {
    if (!old_.type_names.empty()) merged_.node_types.resize(merged_.node_count(), kNoType);
    for (NodeIndex node = 0; node < change_.node_count() && !change_.type_names.empty(); ++node) {
      if (const std::string& name = change_.type_names[change_.type(node)]; name != kUntyped)
        set_type(nodes_[node], name);
    }
    if (old_.type_names.empty()) return;
    const auto types = std::span(merged_.node_types);
    const auto type_or = [&](std::string_view name, TypeIndex other) {
      const TypeIndex index = find_name(merged_.type_names, std::string(name));
      return index < merged_.type_names.size() ? index : other;
    };
    const TypeIndex fallback = type_or(kUntyped, merged_.type_names.size() == 1 ? TypeIndex{0} : kNoType);
    for (NodeIndex node = old_.node_count(); node < types.size(); ++node) {
      const std::string_view id = merged_.ids[node];
      if (types[node] != kNoType) continue;
      types[node] =
          id.find(':') == std::string_view::npos ? fallback : type_or(id.substr(0, id.find(':')), fallback);
    }
    for (bool learnt = true; std::exchange(learnt, false);) {
      for (const Arc& arc : arcs) learnt |= infer_type(arc);
    }
    if (const auto left = std::ranges::find(types, kNoType); left != types.end()) {
      throw InputError(compose("nothing says which type the new node {} has ({}); list it in {} with a type",
                               shown(merged_.ids[static_cast<std::size_t>(left - types.begin())]),
                               listed(merged_.type_names), mention("nodes")));
    }
  }

  void set_type(NodeIndex node, const std::string& name) {
    if (old_.type_names.empty()) {
      throw InputError(fmt::format(
          "{} has the type {}, but the model's nodes have none; leave the types out, or train again",
          shown(merged_.ids[node]), shown(name)));
    }
    const TypeIndex type = find_name(merged_.type_names, name);
    if (type >= kMaxTypes) throw InputError(fmt::format("there are more than {} node types", kMaxTypes));
    if (type == merged_.type_names.size()) merged_.type_names.push_back(name);
    if (node < old_.node_count() && old_.type(node) != type) {
      throw InputError(
          fmt::format("{} has the type {} in the model, not {}; give different things different ids",
                      shown(old_.ids[node]), shown(old_.type_names[old_.type(node)]), shown(name)));
    }
    merged_.node_types[node] = type;
  }

  /// Gives an end without a type the only one that the model's links of this sort have there.
  bool infer_type(const Arc& arc) {
    TypeIndex& from = merged_.node_types[arc.source];
    TypeIndex& to = merged_.node_types[arc.target];
    if (from != kNoType && to != kNoType) return false;
    std::set<std::pair<TypeIndex, TypeIndex>> possible;
    for (const auto& [types, relations] : joins()) {
      if ((from != kNoType && from != types.first) || (to != kNoType && to != types.second)) continue;
      if (arc.relation == kNoRelation || std::ranges::binary_search(relations, arc.relation))
        possible.insert(types);
    }
    if (possible.size() != 1) return false;
    std::tie(from, to) = *possible.begin();
    return true;
  }

  const Graph& old_;
  const Graph& change_;
  std::span<const NodeIndex> nodes_;
  Graph& merged_;
  /// Takes a pass over the model's arcs, so it waits until it is needed.
  std::optional<RelationsByTypes> joins_;
};

}  // namespace

RelationIndex find_relation(const Graph& graph, const std::string& name) {
  const RelationIndex index = find_name(graph.relations, name, &Relation::name);
  return index < graph.relations.size() ? index : kNoRelation;
}

std::vector<Arc> translate_arcs(const Graph& old, const Graph& change, std::span<const NodeIndex> nodes,
                                Graph& merged) {
  return Translator(old, change, nodes, merged).run();
}

}  // namespace amble
