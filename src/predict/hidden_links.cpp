#include "predict/hidden_links.h"

#include <algorithm>

#include "graph/relations.h"

namespace amble {
namespace {

constexpr double kMostHiddenShare = 0.1;

std::vector<std::uint32_t> link_counts(const Graph& graph) {
  std::vector<std::uint32_t> counts(graph.node_count());
  for (NodeIndex node = 0; node < graph.node_count(); ++node)
    counts[node] = static_cast<std::uint32_t>(graph.degree(node));
  if (graph.directed) {
    for (const NodeIndex target : graph.targets) ++counts[target];
  }
  return counts;
}

void hide_reverse(const Graph& graph, NodeIndex source, ArcIndex arc, std::vector<bool>& hidden) {
  const NodeIndex target = graph.targets[arc];
  const RelationIndex inverse = graph.relations.empty() ? 0 : graph.relations[graph.relation(arc)].inverse;
  const auto ends = graph.neighbours(target);
  for (auto end = std::ranges::lower_bound(ends, source); end != ends.end() && *end == source; ++end) {
    const ArcIndex reverse = graph.offsets[target] + static_cast<ArcIndex>(end - ends.begin());
    if (graph.relation(reverse) == inverse) hidden[reverse] = true;
  }
}

Graph without(const Graph& graph, const std::vector<bool>& hidden) {
  Graph rest = {.ids = graph.ids,
                .directed = graph.directed,
                .type_names = graph.type_names,
                .node_types = graph.node_types,
                .relations = graph.relations,
                .sides = graph.sides};
  rest.targets.reserve(graph.arc_count());
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
      if (hidden[arc]) continue;
      rest.targets.push_back(graph.targets[arc]);
      if (!graph.weights.empty()) rest.weights.push_back(graph.weights[arc]);
      if (!graph.arc_relations.empty()) rest.arc_relations.push_back(graph.arc_relations[arc]);
    }
    rest.offsets.push_back(rest.targets.size());
  }
  return rest;
}

}  // namespace

HiddenLinks hide_links(const Graph& graph, std::size_t most, Random random) {
  const double link_count = static_cast<double>(graph.arc_count()) / (graph.directed ? 1 : 2);
  const double share = std::min(kMostHiddenShare, static_cast<double>(most) / link_count);
  std::vector<std::uint32_t> left = link_counts(graph);
  std::vector<bool> hidden(graph.arc_count());
  std::vector<Link> links;
  for (NodeIndex source = 0; source < graph.node_count(); ++source) {
    for (ArcIndex arc = graph.offsets[source]; arc < graph.offsets[source + 1]; ++arc) {
      const NodeIndex target = graph.targets[arc];
      if (random.fine_unit() >= share || source == target || left[source] < 2 || left[target] < 2 ||
          !stands_for_link(graph, source, target, graph.relation(arc))) {
        continue;
      }
      --left[source];
      --left[target];
      hidden[arc] = true;
      if (!graph.directed) hide_reverse(graph, source, arc, hidden);
      links.push_back({source, target, graph.relations.empty() ? kNoRelation : graph.relation(arc)});
    }
  }
  return {without(graph, hidden), std::move(links)};
}

}  // namespace amble
