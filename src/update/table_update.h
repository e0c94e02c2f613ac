#pragma once

#include <map>

#include "amble/control.h"
#include "update/merge.h"
#include "update/placer.h"

namespace amble {

/// What an update did to one old node.
struct NodeChange {
  /// Its new links, and whether its text and its features changed.
  Clues gains = {.text = false, .features = false};
  std::size_t lost_links = 0;
};
using NodeChanges = std::map<NodeIndex, NodeChange>;

/// Of the first `old_nodes` nodes of the merged graph.
NodeChanges changes_to_old_nodes(const Merged& merged, NodeIndex old_nodes);

/// What the vectors tell of a node: where it lies and what it holds, or its structural role.
enum class PlaceBy : std::uint8_t { kSurroundings, kRoles };

/// Fills in a table of node vectors whose rows from `old_nodes` on are zero. It places those, and the old
/// nodes whose rows are zero and which have links or new content. With `refines`, it moves the changed old
/// nodes too. Returns the counts of placed, unplaced and moved nodes. For use inside with_threads().
UpdateCounts update_table(Matrix& table, NodeIndex old_nodes, const UndirectedView& adjacency,
                          const NodeChanges& changes, bool refines, PlaceBy place_by, const Control& control);

}  // namespace amble
