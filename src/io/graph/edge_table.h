#pragma once

#include "graph/draft.h"
#include "io/graph/edge_plan.h"

namespace amble {

/// Adds the table's links to the draft, and the cells of plan.extra to `extra`. Call it inside
/// with_threads().
void read_edge_table(TableSource& table, const EdgePlan& plan, const ReadOptions& options, Draft& draft,
                     StringList& extra, const Control& control);

/// The error for a first row that nothing shows to be data.
InputError header_in_doubt(const TableSource& table);

}  // namespace amble
