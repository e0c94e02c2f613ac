#pragma once

#include <string>
#include <vector>

#include "train/run.h"

namespace amble {

/// For each node, whether any arc starts or ends there.
std::vector<bool> linked_nodes(const Graph& graph);

/// A padded table of node vectors. A row starts as the user's starting vector, from column `first_column` on,
/// if there is one. Otherwise it is small and random if the node will be `trained`, and zero if not.
Matrix& node_table(Run& run, const std::string& name, std::size_t dimensions,
                   const std::vector<bool>& trained, std::size_t first_column = 0);

}  // namespace amble
