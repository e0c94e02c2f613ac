#include "eval/popularity.h"

#include <algorithm>

#include "eval/pairs.h"
#include "graph/kinds.h"

namespace amble {
namespace {

/// Leaves each node once, the commonest first. `counts` has a zero for each node, before and after.
void sort_by_count(std::vector<NodeIndex>& nodes, std::vector<std::uint32_t>& counts) {
  std::erase_if(nodes, [&](NodeIndex node) { return counts[node]++ > 0; });
  nodes.shrink_to_fit();
  std::ranges::sort(nodes, {}, [&](NodeIndex node) { return std::pair(~counts[node], node); });
  for (const NodeIndex node : nodes) counts[node] = 0;
}

}  // namespace

Popularity::Popularity(const Graph& graph, std::span<const Query> queries) : graph_(graph) {
  kinds_ = graph.sides.empty() ? node_kinds(graph) : Array<TypeIndex>(graph.sides.begin(), graph.sides.end());
  for (const Query& query : queries) rankings_.try_emplace(key_of(query));
  const auto count = [&](const Key& key, NodeIndex node) {
    if (const auto found = rankings_.find(key); found != rankings_.end()) found->second.push_back(node);
  };
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
      count({kNoRelation, false, kind_of(node)}, graph.targets[arc]);
      if (graph.relations.empty()) continue;
      count({graph.relation(arc), false, 0}, graph.targets[arc]);
      count({graph.relation(arc), true, 0}, node);
    }
  }
  std::vector<std::uint32_t> counts(graph.node_count());
  for (auto& [key, nodes] : rankings_) sort_by_count(nodes, counts);
}

Popularity::Key Popularity::key_of(const Query& query) const {
  return {query.relation, query.incoming, query.relation == kNoRelation ? kind_of(query.source) : 0};
}

std::vector<NodeIndex> Popularity::offers(const Query& query, std::size_t k) const {
  std::vector<NodeIndex> offered;
  for (const NodeIndex node : rankings_.at(key_of(query))) {
    if (offered.size() == k) break;
    const bool known = has_link(graph_, query.incoming ? Link{node, query.source, query.relation}
                                                       : Link{query.source, node, query.relation});
    if (node != query.source && !known) offered.push_back(node);
  }
  return offered;
}

}  // namespace amble
