#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "amble/graph.h"

namespace amble {

/// Where the id is among them, by a scan; or kNoNode.
NodeIndex position_in(const StringList& ids, std::string_view wanted);

/// As find_nodes(), but a name that is no id may be a title, in which the case of the letters A to Z matters
/// only if it has to. A title of several nodes is an InputError that lists their ids.
std::vector<NodeIndex> find_by_id_or_title(const Graph& graph, std::span<const std::string> names);

}  // namespace amble
