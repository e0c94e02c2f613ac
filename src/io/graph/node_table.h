#pragma once

#include <span>
#include <string>

#include "amble/read.h"
#include "graph/draft.h"
#include "io/graph/table_source.h"

namespace amble {

/// Adds the table's nodes, types and texts to the draft; it never reads a label. `sides` are the types of a
/// bipartite graph's ends, or empty. Call these inside with_threads().
void read_node_table(TableSource& table, std::span<const std::string> sides, Draft& draft,
                     const Control& control);

/// With `bipartite`, an id gets the prefix of its type.
Labels read_label_table(TableSource& table, bool bipartite, const Control& control);

}  // namespace amble
