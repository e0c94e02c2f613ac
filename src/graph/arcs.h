#pragma once

#include <span>
#include <vector>

#include "graph/draft.h"

namespace amble {

/// Fills the graph's offsets, targets, weights and arc_relations; its ids and relations must be set. `back`
/// is what settle_relations() returned. Returns how many links repeated an earlier one.
std::uint64_t build_arcs(std::vector<LinkBlock> links, std::span<const RelationIndex> back, Graph& graph,
                         const Control& control);

}  // namespace amble
