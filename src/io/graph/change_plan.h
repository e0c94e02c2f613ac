#pragma once

#include <string>
#include <vector>

#include "io/graph/edge_plan.h"

namespace amble {

/// The sides of a graph whose every id is "SIDE:ID", as --bipartite makes them, sources first; else none.
std::vector<std::string> sides_of(const Graph& graph);

/// plan_edges() for links that are to be added to `known`.
EdgePlan plan_change(const TableSource& table, const Graph& known, ReadOptions options, ReadReport& report);

/// Lets the ids of `known` settle whether the first line of a short file is a link.
void judge_first_row(const TableSource& table, const Graph& known, EdgePlan& plan);

}  // namespace amble
