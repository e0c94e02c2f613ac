#pragma once

#include "graph/draft.h"
#include "io/graph/column_profile.h"
#include "io/graph/edge_plan.h"

namespace amble {

/// The part of a draft that one table added.
struct AddedLinks {
  std::size_t first_block = 0;
  NodeIndex first_node = 0;
  std::uint64_t rows = 0;
  /// Only of weights that are in doubt.
  NumberRange weights;
};

/// Adds the table's links to the draft, and the cells of plan.extra to `extra`. Call it inside
/// with_threads().
AddedLinks read_edge_table(TableSource& table, const EdgePlan& plan, const ReadOptions& options, Draft& draft,
                           StringList& extra, const Control& control);

}  // namespace amble
