#include <algorithm>
#include <cmath>

#include "amble/error.h"
#include "amble/queries.h"
#include "graph/id_lookup.h"
#include "graph/relations.h"
#include "model/result_table.h"
#include "serve/relation_names.h"
#include "serve/unknown_names.h"

namespace amble {
namespace {

/// Of the two arcs of an undirected link, whether this is the one that stands for it.
bool is_listed(const Graph& graph, NodeIndex source, ArcIndex arc) {
  if (!graph.sides.empty()) return graph.sides[source] == 0;
  return stands_for_link(graph, source, graph.targets[arc], graph.relation(arc));
}

}  // namespace

EdgeRows own_links(const Graph& graph) {
  EdgeRows rows{.ids = graph.ids, .directed = graph.directed};
  for (const Relation& relation : graph.relations) rows.relation_names.push_back(relation.name);
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
      if (!is_listed(graph, node, arc)) continue;
      rows.sources.push_back(node);
      rows.targets.push_back(graph.targets[arc]);
      if (!graph.relations.empty()) rows.relations.push_back(graph.relation(arc));
    }
  }
  return rows;
}

std::vector<float> score_pairs(const Predictor& predictor, const Graph& graph, const EdgeRows& rows,
                               const Control& control) {
  const std::vector<NodeIndex> nodes = positions_in(graph.ids, rows.ids);
  UnknownNames unknown(graph, "the table of pairs");
  for (std::size_t id = 0; id < nodes.size(); ++id) unknown.check(nodes[id], rows.ids[id]);
  RelationNames names(graph);
  std::vector<std::optional<Query>> relations;
  for (const std::string& name : rows.relation_names) {
    std::optional<Query>& relation = relations.emplace_back(names.find(name));
    // A model that was trained without the relations scores the pairs alone.
    if (!relation && graph.relations.empty()) relation.emplace();
    if (!relation) unknown.add_relation(name);
  }
  std::vector<Link> links(rows.sources.size());
  const std::optional<Query> any = Query();
  for (std::size_t row = 0; row < links.size(); ++row) {
    const std::optional<Query>& asked = rows.relations.empty() ? any : relations[rows.relations[row]];
    if (!asked) continue;
    links[row] = {nodes[rows.sources[row]], nodes[rows.targets[row]], asked->relation};
    if (asked->incoming) std::swap(links[row].source, links[row].target);
  }
  const auto has_end = [](const Link& link) { return link.source != kNoNode || link.target != kNoNode; };
  unknown.report(std::ranges::any_of(links, has_end), "left without a score", control);
  return predictor.score(links, control);
}

void save_scores(const EdgeRows& rows, std::span<const float> scores, const std::filesystem::path& path,
                 const Control& control) {
  if (scores.size() != rows.sources.size()) throw InputError("a table of scores needs one for each row");
  std::vector<std::string_view> header = {"source", "target", "score"};
  if (!rows.relations.empty()) header.emplace_back("relation");
  save_results(path, header, scores.size(), 1, control, [&](std::size_t row, ResultRows& cells) {
    cells.start(rows.ids[rows.sources[row]]);
    cells.add(rows.ids[rows.targets[row]]);
    std::isnan(scores[row]) ? cells.add("") : cells.add(scores[row]);
    if (!rows.relations.empty()) cells.add(rows.relation_names[rows.relations[row]]);
    cells.end();
  });
}

}  // namespace amble
