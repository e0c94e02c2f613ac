#pragma once

#include <optional>
#include <string>
#include <vector>

#include "amble/graph.h"
#include "amble/titles.h"
#include "amble/wording.h"

namespace amble {

/// Where each of `wanted` is in `ids`, or kNoNode. It hashes the wanted ones, which are usually far fewer.
std::vector<NodeIndex> positions_in(const StringList& ids, const StringList& wanted);

/// The type or relation that an option names, where the letter case matters only if it has to. An unknown one
/// is an InputError that lists them.
std::optional<TypeIndex> type_named(const Graph& graph, const std::optional<std::string>& name);
std::optional<RelationIndex> relation_named(const Graph& graph, const std::optional<std::string>& name);

}  // namespace amble
