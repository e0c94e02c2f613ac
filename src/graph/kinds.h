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

/// For each relation, or for the links of a graph that has none: whether no node is both a source and a
/// target of it, as with films and genres. Self loops do not count.
std::vector<bool> bipartite_relations(const Graph& graph);

/// If an undirected graph's links all run between two sides, each node's side: 0, 1, or kNoSide for a node
/// without links. Otherwise empty.
std::vector<std::uint8_t> node_sides(const Graph& graph);

}  // namespace amble
