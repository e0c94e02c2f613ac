#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "amble/error.h"
#include "amble/search.h"
#include "base/shown.h"
#include "graph/id_lookup.h"

namespace amble {

std::vector<NodeIndex> all_nodes(const Graph& graph) {
  std::vector<NodeIndex> nodes(graph.node_count());
  std::iota(nodes.begin(), nodes.end(), 0);
  return nodes;
}

std::vector<NodeIndex> find_nodes(const Graph& graph, std::span<const std::string> ids) {
  StringList wanted;
  for (const std::string& id : ids) wanted.push_back(id);
  std::vector<NodeIndex> nodes = positions_in(graph.ids, wanted);
  if (const auto unknown = std::ranges::find(nodes, kNoNode); unknown != nodes.end()) {
    const std::string& id = ids[static_cast<std::size_t>(unknown - nodes.begin())];
    throw InputError(fmt::format("there is no node {}.{}", shown(id), suggestions_for(id, graph.ids)));
  }
  return nodes;
}

}  // namespace amble
