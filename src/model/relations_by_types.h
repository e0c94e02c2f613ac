#pragma once

#include <absl/container/flat_hash_map.h>

#include <utility>
#include <vector>

#include "amble/graph.h"

namespace amble {

using RelationsByTypes = absl::flat_hash_map<std::pair<TypeIndex, TypeIndex>, std::vector<RelationIndex>>;

/// For each source type and target type, the relations of the arcs between them, in order.
RelationsByTypes relations_by_types(const Graph& graph);

/// Whether any two types are joined by several relations, as users and items are by "bought" and "viewed".
bool has_parallel_relations(const Graph& graph);

}  // namespace amble
