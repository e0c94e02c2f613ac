#include "amble/titles.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "amble/error.h"
#include "amble/search.h"
#include "base/shown.h"
#include "graph/id_lookup.h"

namespace amble {
namespace {

std::string folded(std::string_view text) {
  return absl::AsciiStrToLower(std::string(text));
}

/// `matches` have the title `name`, in any letter case.
NodeIndex only_match(const Graph& graph, const std::string& name, std::vector<NodeIndex> matches) {
  if (matches.empty()) {
    const std::string near_ids = suggestions_for(name, graph.ids);
    throw InputError(fmt::format("there is no node with the id or title {}.{}", shown(name),
                                 near_ids.empty() ? suggestions_for(name, graph.titles) : near_ids));
  }
  const auto differs = [&](NodeIndex node) { return graph.titles[node] != name; };
  if (!std::ranges::all_of(matches, differs)) std::erase_if(matches, differs);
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
  std::unordered_map<std::string, std::vector<NodeIndex>> by_title;
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (nodes[at] == kNoNode) by_title.try_emplace(folded(names[at]));
  }
  for (NodeIndex node = 0; node < graph.node_count() && !by_title.empty(); ++node) {
    if (graph.titles[node].empty()) continue;
    if (const auto found = by_title.find(folded(graph.titles[node])); found != by_title.end())
      found->second.push_back(node);
  }
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (nodes[at] == kNoNode) nodes[at] = only_match(graph, names[at], by_title.at(folded(names[at])));
  }
  return nodes;
}

}  // namespace amble
