#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "amble/graph.h"
#include "amble/wording.h"

namespace amble {

/// Where each of `wanted` is in `ids`, or kNoNode. It hashes the wanted ones, which are usually far fewer.
std::vector<NodeIndex> positions_in(const StringList& ids, const StringList& wanted);

/// The position of a type or relation among `names`, where the letter case matters only if it has to.
/// Otherwise throws InputError, which lists them. `kind` is in the singular.
std::size_t position_of_name(std::string_view typed, std::span<const std::string> names,
                             std::string_view kind);

}  // namespace amble
