#pragma once

#include <string>
#include <vector>

#include "train/run.h"

namespace amble {

/// For each node, whether any arc starts or ends there.
std::vector<bool> linked_nodes(const Graph& graph);

/// A table of node vectors in the run's layout. A row starts as the user's starting vector, if there is one.
/// Otherwise it is small and random if the node will be `trained`, and zero if not. The values do not depend
/// on the number of ranks.
Matrix& node_table(Run& run, const std::string& name, std::size_t dimensions,
                   const std::vector<bool>& trained);

/// A table that starts as zeros, whose pages all threads take together. Left to the first round, they would
/// fall to its first tasks.
Matrix& zero_table(Run& run, const std::string& name, std::size_t rows, const RowLayout& layout);

/// Scales each row of one of the run's tables to a length of 1 over all ranks, unless it is zero.
void set_unit_lengths(Run& run, Matrix& table, const RowLayout& layout);

}  // namespace amble
