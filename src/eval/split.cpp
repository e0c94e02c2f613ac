#include "amble/split.h"

#include "amble/error.h"
#include "eval/pairs.h"
#include "eval/seeded.h"

namespace amble {
namespace {

/// Whether this is the one of an undirected link's two arcs that stands for it in the test set.
bool stands_for_its_link(const Graph& graph, const Link& arc) {
  if (graph.directed) return true;
  if (!graph.relations.empty()) {
    const Relation& relation = graph.relations[arc.relation];
    if (relation.added || graph.relations[relation.inverse].added) return !relation.added;
    if (relation.inverse != arc.relation) return arc.relation < relation.inverse;
  }
  if (graph.type(arc.source) != graph.type(arc.target))
    return graph.type(arc.source) < graph.type(arc.target);
  // The direction is random: non-links keep a link's source, and nodes of low index tend to be hubs.
  return (arc.source < arc.target) == (Random::mix(pair_of(arc.source, arc.target)) % 2 == 0);
}

}  // namespace

std::vector<Option> options_of(SplitOptions& options) {
  return {{options.test_share, "test_share", "The share of the linked pairs to hold out", {0, 1}},
          {options.relation, "relation", "Hold out only pairs that this relation links"},
          {options.time, "time", "A column of times, by name or number: hold out the latest pairs"},
          seed_option(options.seed)};
}

Split split(const Graph& graph, const SplitOptions& options, const Control& control) {
  if (checked(options).time)
    throw InputError(mention("time") + " needs an edge table: a graph keeps no times");
  const PairSet held = hold_out_at_random(graph, options, control);
  Graph train{.ids = graph.ids,
              .directed = graph.directed,
              .type_names = graph.type_names,
              .node_types = graph.node_types,
              .relations = graph.relations,
              .texts = graph.texts};
  Split result;
  std::vector<bool> linked(graph.node_count());
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
      const Link link{node, graph.targets[arc], graph.relations.empty() ? kNoRelation : graph.relation(arc)};
      if (held.contains(pair_of(node, link.target))) {
        if (stands_for_its_link(graph, link)) result.test.push_back(link);
        continue;
      }
      linked[node] = linked[link.target] = true;
      train.targets.push_back(link.target);
      if (!graph.weights.empty()) train.weights.push_back(graph.weights[arc]);
      if (!graph.relations.empty()) train.arc_relations.push_back(link.relation);
    }
    train.offsets.push_back(train.targets.size());
  }
  result.train = std::make_shared<const Graph>(std::move(train));
  result.negatives = draw_non_links(graph, result.test, linked, options.seed, control);
  return result;
}

}  // namespace amble
