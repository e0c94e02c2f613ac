#include "amble/titles.h"

#include <fmt/format.h>

#include <algorithm>

#include "amble/error.h"
#include "amble/search.h"
#include "base/shown.h"
#include "graph/id_lookup.h"
#include "graph/title_index.h"

namespace amble {
namespace {

/// `matches` have the title `name`.
NodeIndex only_match(const Graph& graph, const std::string& name, const std::vector<NodeIndex>& matches) {
  if (matches.empty()) {
    const std::string near_ids = suggestions_for(name, graph.ids);
    throw InputError(fmt::format("there is no node with the id or title {}.{}", shown(name),
                                 near_ids.empty() ? suggestions_for(name, graph.titles) : near_ids));
  }
  if (matches.size() == 1) return matches.front();
  std::vector<std::string> ids;
  ids.reserve(matches.size());
  for (const NodeIndex node : matches) ids.emplace_back(graph.ids[node]);
  throw InputError(
      fmt::format("{} nodes have the title {}. Give one's id: {}", ids.size(), shown(name), listed(ids)));
}

}  // namespace

std::vector<NodeIndex> find_by_id_or_title(const Graph& graph, std::span<const std::string> names) {
  if (graph.titles.empty()) return find_nodes(graph, names);
  StringList wanted;
  for (const std::string& name : names) wanted.push_back(name);
  std::vector<NodeIndex> nodes = positions_in(graph.ids, wanted);
  if (std::ranges::count(nodes, kNoNode) == 0) return nodes;
  const TitleIndex titles(graph.titles);
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (nodes[at] == kNoNode) nodes[at] = only_match(graph, names[at], titles.find(names[at]));
  }
  return nodes;
}

}  // namespace amble
