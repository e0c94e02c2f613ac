#pragma once

#include "io/graph/edge_table.h"

namespace amble {

/// Settles what the first rows of a table left in doubt, once all are read. Throws InputError if the table is
/// ambiguous, and takes its first link out of the draft if that was a line of counts.
void check_edge_table(const TableSource& table, const EdgePlan& plan, const AddedLinks& added, Draft& draft);

/// The error for an id that may be two nodes. `places` is where it is: "both 'user' and 'item'".
Message shared_id_problem(std::string_view id, std::string_view places);

}  // namespace amble
