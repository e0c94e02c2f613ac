#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "amble/control.h"
#include "amble/model.h"
#include "amble/wording.h"

namespace amble {

/// Where each of `wanted` is in `ids`, or kNoNode. It hashes the wanted ones, which are usually far fewer.
std::vector<NodeIndex> positions_in(const StringList& ids, const StringList& wanted);

/// The type or relation that an option names, where the letter case matters only if it has to. An unknown one
/// is an InputError that lists them.
std::optional<TypeIndex> type_named(const Graph& graph, const std::optional<std::string>& name);
std::optional<RelationIndex> relation_named(const Graph& graph, const std::optional<std::string>& name);

/// Throws InputError for an index that is no node, and notes the first node whose vector is zero.
void check_askers(const Model& model, std::span<const NodeIndex> nodes, const Control& control);

}  // namespace amble
