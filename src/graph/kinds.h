#pragma once

#include <cstdint>
#include <vector>

#include "amble/graph.h"

namespace amble {

/// Each node's type. Where only the links have types, and those keep a few classes of nodes apart, as they do
/// users and items, each node's class. Otherwise empty.
Array<TypeIndex> node_kinds(const Graph& graph);

/// The sorted targets of each relation. Where nodes have no types, they stand in for the type at its end.
std::vector<std::vector<NodeIndex>> relation_targets(const Graph& graph);

/// Graph::sides for a model of format 1, which did not keep the input's columns: those of an undirected graph
/// that has cycles, and none of odd length.
Array<std::uint8_t> sides_by_colouring(const Graph& graph);

}  // namespace amble
