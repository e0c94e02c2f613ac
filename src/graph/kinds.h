#pragma once

#include "amble/graph.h"

namespace amble {

/// Each node's type. Where only the links have types, and those keep a few classes of nodes apart, as they do
/// users and items, each node's class. Otherwise empty.
Array<TypeIndex> node_kinds(const Graph& graph);

}  // namespace amble
