#pragma once

#include <optional>
#include <vector>

#include "amble/collective.h"
#include "amble/read.h"
#include "io/graph/edge_table.h"
#include "io/stream/stretch.h"

namespace amble {

/// This rank's stretch of each input, with about equally many bytes for all ranks. Empty if each is to read
/// everything: where they see other files or options, or there is only one file and it cannot be cut.
std::vector<ByteStretch> stretches_of(const Inputs& edges, ReadOptions options, Collective* ranks,
                                      const Control& control);

/// What read_edge_table() made of one stretch, as if it were a network of its own.
struct EdgeShare {
  Draft draft;
  StringList extra;
  AddedLinks added;
};

/// Adds all ranks' shares of one table to `draft` and `extra`, just as reading the whole would. If any rank
/// has none, it adds and returns nothing on all of them. Call it inside with_threads().
std::optional<AddedLinks> join_shares(std::optional<EdgeShare> share, Draft& draft, StringList& extra,
                                      Collective& ranks);

}  // namespace amble
