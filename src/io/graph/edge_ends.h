#pragma once

#include "io/graph/edge_columns.h"

namespace amble {

struct FoundEnds {
  /// The likeliest; twice the same column if there are not two.
  Ends ends;
  /// Whether no other reading is plausible.
  bool certain = false;
  /// Whether the names or the user say that they are the ends.
  bool named = false;
};

/// The ends of a table that has a header.
FoundEnds find_ends(const EdgeColumns& columns);

/// Throws InputError unless a table without a header is plausibly an edge list: source, target, and perhaps a
/// weight and a time.
void refuse_other_order(const EdgeColumns& columns);

}  // namespace amble
