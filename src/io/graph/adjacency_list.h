#pragma once

#include "amble/read.h"
#include "graph/draft.h"
#include "io/stream/rows.h"

namespace amble {

/// Each row is a node and then its neighbours, as DeepWalk and NetworkX write them.
void read_adjacency_list(RowReader& rows, std::optional<char> delimiter, const ReadOptions& options,
                         Draft& draft, const Control& control);

}  // namespace amble
