#include "io/graph/change_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/graph/edge_table.h"

namespace amble {
namespace {

bool has_node(const Graph& graph, std::string_view id) {
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    if (graph.ids[node] == id) return true;
  }
  return false;
}

}  // namespace

std::vector<std::string> sides_of(const Graph& graph) {
  if (graph.type_names.empty()) return {};
  const auto side = [&](NodeIndex node) { return graph.ids[node].substr(0, graph.ids[node].find(':') + 1); };
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    if (graph.degree(node) == 0 || graph.relations[graph.relation(graph.offsets[node])].added) continue;
    const std::array sides = {side(node), side(graph.neighbours(node)[0])};
    if (sides[0].empty() || sides[1].empty() || sides[0] == sides[1]) return {};
    for (NodeIndex other = 0; other < graph.node_count(); ++other) {
      if (!graph.ids[other].starts_with(sides[0]) && !graph.ids[other].starts_with(sides[1])) return {};
    }
    return {std::string(sides[0], 0, sides[0].size() - 1), std::string(sides[1], 0, sides[1].size() - 1)};
  }
  return {};
}

EdgePlan plan_change(const TableSource& table, const Graph& known, ReadOptions options, ReadReport& report) {
  const std::vector<std::string> sides = sides_of(known);
  const auto has_prefix = [&](const std::string& cell) {
    return std::ranges::any_of(sides, [&](const std::string& side) { return cell.starts_with(side + ":"); });
  };
  const auto& sample = table.layout().sample;
  // The ends get the graph's prefixes, unless they come with them.
  options.bipartite = options.bipartite.value_or(!sides.empty()) &&
                      (sample.empty() || std::ranges::none_of(sample.front().cells, has_prefix));
  EdgePlan plan = plan_edges(table, options, {}, report);
  if (!plan.sides.empty() && !sides.empty()) {
    const bool swapped = plan.sides[0] == sides[1] || plan.sides[1] == sides[0];
    plan.sides = {sides[swapped ? 1 : 0], sides[swapped ? 0 : 1]};
    report.guesses.push_back(fmt::format("as in the model, the ends are {}", fmt::join(plan.sides, " and ")));
  }
  return plan;
}

void judge_first_row(const TableSource& table, const Graph& known, EdgePlan& plan) {
  const Layout& layout = table.layout();
  if (table.options().header || layout.sample.empty() || !layout.names.empty()) return;
  const SampleRow& first = layout.sample.front();
  // On a day without news a file may hold its header alone.
  const bool alone = layout.sample.size() == 1 && std::ranges::none_of(first.cells, is_numeric);
  if (!layout.header_in_doubt && !alone) return;
  const auto is_known = [&](std::size_t column, std::size_t side) {
    return has_node(known,
                    (plan.sides.empty() ? "" : plan.sides[side] + ":") + std::string(first.cell(column)));
  };
  plan.starts_with_link = is_known(plan.source, 0) || is_known(plan.target, 1);
  if (alone && !plan.starts_with_link) throw header_in_doubt(table);
}

}  // namespace amble
