#include "amble/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/compose.h"
#include "base/shown.h"
#include "graph/features.h"
#include "graph/id_index.h"
#include "graph/relations.h"

namespace amble {
namespace {

std::uint64_t count_isolated(const Graph& graph) {
  std::vector<bool> is_target(graph.directed ? graph.node_count() : 0);
  if (graph.directed) {
    for (const NodeIndex target : graph.targets) is_target[target] = true;
  }
  std::uint64_t isolated = 0;
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    if (graph.degree(node) == 0 && !(graph.directed && is_target[node])) ++isolated;
  }
  return isolated;
}

/// Scans the arcs of many nodes at once, since the end of each node's own would be a mispredicted branch.
std::uint64_t count_self_loops(const Graph& graph) {
  constexpr NodeIndex kNodesAtOnce = 64;
  std::uint64_t loops = 0;
  for (std::uint64_t first = 0; first < graph.node_count(); first += kNodesAtOnce) {
    const ArcIndex end = graph.offsets[std::min<std::uint64_t>(first + kNodesAtOnce, graph.node_count())];
    for (ArcIndex arc = graph.offsets[first]; arc < end; ++arc) {
      const NodeIndex node = graph.targets[arc];
      if (node - first >= kNodesAtOnce || arc - graph.offsets[node] >= graph.degree(node)) continue;
      loops += stands_for_link(graph, node, node, graph.relation(arc)) ? 1 : 0;
    }
  }
  return loops;
}

void count_links(const Graph& graph, Summary& summary) {
  summary.isolated_nodes = count_isolated(graph);
  summary.self_loops = count_self_loops(graph);
  if (graph.relations.empty()) {
    summary.links = graph.directed ? graph.arc_count() : (graph.arc_count() + summary.self_loops) / 2;
    return;
  }
  std::vector<std::uint64_t> arcs(graph.relations.size());
  std::vector<std::uint64_t> links(arcs.size());
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
      ++arcs[graph.relation(arc)];
      links[graph.relation(arc)] +=
          stands_for_link(graph, node, graph.targets[arc], graph.relation(arc)) ? 1 : 0;
    }
  }
  summary.links = std::reduce(links.begin(), links.end());
  for (std::size_t index = 0; index < graph.relations.size(); ++index) {
    const Relation& relation = graph.relations[index];
    if (relation.added) continue;
    summary.relations.push_back({relation.name, relation.inverse == index ? links[index] : arcs[index]});
  }
}

std::string grouped(std::uint64_t count) {
  return fmt::format("{}", fmt::group_digits(count));
}

/// "; 3 isolated", or nothing for a count of 0.
std::string remark(std::uint64_t count, std::string_view one, std::string_view several = {}) {
  if (count == 0) return {};
  return fmt::format("; {} {}", grouped(count), count == 1 || several.empty() ? one : several);
}

std::string counts_text(const std::vector<NamedCount>& counts) {
  std::vector<std::string> items;
  items.reserve(counts.size());
  for (const auto& [name, count] : counts) items.push_back(fmt::format("{} ({})", name, grouped(count)));
  return listed(items);
}

FeatureSummary summary_of(const Features& features) {
  FeatureSummary summary{.nodes = static_cast<std::uint64_t>(std::ranges::count(features.held, 1)),
                         .columns = features.columns.size(),
                         .gaps = static_cast<std::uint64_t>(std::ranges::count_if(
                             features.values, [](float value) { return std::isnan(value); })),
                         .text_model = features.text_model};
  if (has_numbered_columns(features)) return summary;
  IdIndex names;
  for (std::size_t column = 0; column < features.columns.size(); ++column) {
    const std::string_view name = table_column(features.columns[column]);
    const NodeIndex index = names.add(name);
    if (index == summary.names.size()) summary.names.push_back({std::string(name)});
    summary.names[index].count += name == features.columns[column] ? 0 : 1;
  }
  return summary;
}

std::string features_text(const FeatureSummary& features) {
  std::vector<std::string> names;
  for (const auto& [name, count] : features.names)
    names.push_back(
        count == 0 ? name
                   : fmt::format("{} ({} {})", name, grouped(count), count == 1 ? "category" : "categories"));
  return fmt::format("on {} nodes", grouped(features.nodes)) +
         (names.empty() ? remark(features.columns, "column", "columns") : "; " + listed(names)) +
         (features.text_model.empty() ? "" : ", from " + printable(features.text_model)) +
         remark(features.gaps, "gap", "gaps");
}

}  // namespace

Summary summarize(const Graph& graph, ReadReport report) {
  Summary summary{.nodes = graph.node_count(),
                  .directed = graph.directed,
                  .weighted = !graph.weights.empty(),
                  .words = graph.texts.words.size(),
                  .distinct_words = graph.texts.vocabulary.size(),
                  .report = std::move(report)};
  count_links(graph, summary);
  for (const std::string& name : graph.type_names) summary.types.push_back({name});
  for (const TypeIndex type : graph.node_types) ++summary.types[type].count;
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    if (!graph.texts.of(node).empty()) ++summary.nodes_with_text;
  }
  for (const Features& features : graph.features) summary.features.push_back(summary_of(features));
  return summary;
}

Message to_text(const Summary& summary) {
  const ReadReport& report = summary.report;
  Message text;
  const auto line = [&](std::string_view label, const Message& value) {
    if (!value.empty()) text += compose("{:<11}{}\n", label, value);
  };
  line("nodes", grouped(summary.nodes) + remark(summary.isolated_nodes, "isolated") +
                    remark(report.missing_nodes, "missing from the node table"));
  line("links", fmt::format("{} {}{}", grouped(summary.links), summary.directed ? "directed" : "undirected",
                            summary.weighted ? ", weighted" : "") +
                    remark(summary.self_loops, "self loop", "self loops") +
                    remark(report.repeats, "repeat added to its link", "repeats added to their links") +
                    remark(report.dropped, "dropped for too little weight"));
  line("types", counts_text(summary.types));
  line("relations", counts_text(summary.relations));
  if (summary.words > 0) {
    line("text", fmt::format("on {} nodes; {} words, {} distinct", grouped(summary.nodes_with_text),
                             grouped(summary.words), grouped(summary.distinct_words)));
  }
  for (const FeatureSummary& features : summary.features) line("features", features_text(features));
  line("unused", listed(report.unused_columns));
  for (const Message& guess : report.guesses) line("guessed", printable_message(guess));
  return text;
}

}  // namespace amble
