#pragma once

#include <cstdint>
#include <span>

#include "amble/graph.h"

namespace amble {

/// Gives each node of the kind `unknown`, the highest, the kind whose nodes most share its words and its
/// sources of features: a new item is described as the other items are. A node that shares none stays as it
/// is.
void place_by_content(const Graph& graph, std::span<std::uint32_t> kinds, std::uint32_t unknown);

}  // namespace amble
