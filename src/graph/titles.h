#pragma once

#include "amble/graph.h"

namespace amble {

struct Draft;

/// Each node's first title or, failing that, the start of its first text, on one line. Empty if no node has
/// either.
StringList titles_of(const Draft& draft);

}  // namespace amble
