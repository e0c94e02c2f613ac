#include "amble/split.h"

#include <ranges>

#include "amble/error.h"
#include "amble/validation.h"
#include "base/reported_loop.h"
#include "eval/pairs.h"
#include "eval/row_split.h"
#include "eval/seeded.h"
#include "io/graph/recency.h"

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

Link link_of(const Graph& graph, NodeIndex source, ArcIndex arc) {
  return {source, graph.targets[arc], graph.relations.empty() ? kNoRelation : graph.relation(arc)};
}

/// The graph with each arc's weight times share_of(source, arc), and without the arcs whose share is 0.
std::shared_ptr<const Graph> part_of(const Graph& graph, const auto& share_of) {
  Graph part{.ids = graph.ids,
             .directed = graph.directed,
             .type_names = graph.type_names,
             .node_types = graph.node_types,
             .relations = graph.relations,
             .sides = graph.sides,
             .texts = graph.texts,
             .titles = graph.titles,
             .features = graph.features};
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
      const double share = share_of(node, arc);
      if (share == 0) continue;
      part.targets.push_back(graph.targets[arc]);
      if (!graph.weights.empty()) part.weights.push_back(static_cast<float>(graph.weights[arc] * share));
      if (!graph.relations.empty()) part.arc_relations.push_back(graph.relation(arc));
    }
    part.offsets.push_back(part.targets.size());
  }
  if (std::ranges::all_of(part.weights, [](float weight) { return weight == 1; })) part.weights = {};
  return std::make_shared<const Graph>(std::move(part));
}

/// For each arc, the sum of the weights of those `chosen` rows that it stands for.
std::vector<double> arc_weights(const Graph& graph, const EdgeRows& rows, std::span<const Link> links,
                                const auto& chosen, const std::optional<std::string>& half_life) {
  std::optional<Recency> recency;
  if (half_life) {
    StringList times;
    for (const std::size_t row : chosen) times.push_back(rows.extra[row]);
    recency.emplace(*half_life).add(times, "time");
  }
  std::vector<double> weights(graph.arc_count());
  const auto add = [&](const Link& link, double weight) {
    const auto neighbours = graph.neighbours(link.source);
    for (const NodeIndex& target : std::ranges::equal_range(neighbours, link.target)) {
      const auto arc = static_cast<ArcIndex>(&target - graph.targets.data());
      // A row without a relation has the one of its ends' types.
      if (link.relation == kNoRelation || graph.relation(arc) == link.relation) weights[arc] += weight;
    }
  };
  for (std::size_t place = 0; const std::size_t row : chosen) {
    const auto [source, target, relation] = links[row];
    float weight = rows.weights.empty() ? 1 : rows.weights[row];
    if (recency) weight = recency->weigh(place++, weight);
    add(links[row], weight);
    if (!graph.directed)
      add({target, source, relation == kNoRelation ? relation : graph.relations[relation].inverse}, weight);
  }
  return weights;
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
  validate(graph, control);
  announce("splitting", control);
  const PairSet held = hold_out_at_random(graph, options, control);
  Split result;
  std::vector<bool> linked(graph.node_count());
  result.train = part_of(graph, [&](NodeIndex node, ArcIndex arc) {
    const Link link = link_of(graph, node, arc);
    if (held.contains(pair_of(node, link.target))) {
      if (stands_for_its_link(graph, link)) result.test.push_back(link);
      return 0.0;
    }
    linked[node] = linked[link.target] = true;
    return 1.0;
  });
  result.negatives = draw_non_links(graph, result.test, linked, options.seed, control);
  return result;
}

Split split(const Graph& graph, const EdgeRows& rows, const SplitOptions& options, const Control& control) {
  return split(graph, rows, options, ReadOptions(), control);
}

Split split(const Graph& graph, const EdgeRows& rows, const SplitOptions& options,
            const ReadOptions& read_options, const Control& control) {
  validate(graph, control);
  const std::optional<std::string>& half_life = read_options.half_life;
  const std::vector<Link> links = links_in(graph, rows);
  const auto is_foreign = [](const Link& link) { return link.source == kNoNode || link.target == kNoNode; };
  if (std::ranges::any_of(links, is_foreign) ||
      ((options.time || half_life) && rows.extra.size() != links.size()))
    throw InputError("the rows must be those that the graph was read from, with the column of times");
  RowSplit parts = split_rows(graph, rows, checked(options), control);
  const std::vector<double> all =
      arc_weights(graph, rows, links, std::views::iota(std::size_t{0}, links.size()), half_life);
  const std::vector<double> kept = arc_weights(graph, rows, links, parts.train_rows, half_life);
  return {part_of(graph, [&](NodeIndex /*source*/,
                             ArcIndex arc) { return kept[arc] == 0 ? 0 : kept[arc] / all[arc]; }),
          std::move(parts.test), std::move(parts.negatives)};
}

}  // namespace amble
