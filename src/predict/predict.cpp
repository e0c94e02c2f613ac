#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "amble/search.h"
#include "base/threads.h"
#include "graph/id_lookup.h"
#include "predict/ranker.h"

namespace amble {
namespace {

/// The nodes for which one relation is ranked, and the probability that the next link of each is in it.
struct RelationQueries {
  /// In the nodes that predict() was given.
  std::vector<std::size_t> positions;
  std::vector<NodeIndex> nodes;
  std::vector<float> shares;
};

/// A relation that was asked for by name, from whichever of its ends the node is.
std::vector<RelationShare> either_way(const RankingContext& context, NodeIndex node, RelationIndex relation) {
  for (const RelationIndex way : {relation, context.model.graph->relations[relation].inverse}) {
    if (way != kNoRelation && context.schema.can_start(node, way)) return {{way, 1}};
  }
  return {};
}

std::vector<RelationQueries> queries_by_relation(const RankingContext& context,
                                                 std::span<const NodeIndex> nodes,
                                                 std::optional<RelationIndex> named,
                                                 std::optional<TypeIndex> type) {
  std::vector<bool> wanted(context.schema.relation_count());
  for (std::size_t relation = 0; relation < wanted.size(); ++relation) {
    wanted[relation] =
        !type || std::ranges::binary_search(
                     context.schema.of(static_cast<RelationIndex>(relation)).target_types, *type);
  }
  std::vector<RelationQueries> queries(wanted.size());
  for (std::size_t query = 0; query < nodes.size(); ++query) {
    const NodeIndex node = nodes[query];
    for (const auto& [relation, share] :
         named ? either_way(context, node, *named) : context.schema.likely_relations(node, wanted)) {
      queries[relation].positions.push_back(query);
      queries[relation].nodes.push_back(node);
      queries[relation].shares.push_back(share);
    }
  }
  return queries;
}

/// Leaves the k best, and each target under its likeliest relation only.
void keep_best(std::vector<LikelyLink>& links, std::size_t k) {
  std::ranges::stable_sort(links, std::greater(), &LikelyLink::score);
  absl::flat_hash_set<NodeIndex> seen;
  std::erase_if(links,
                [&](const LikelyLink& link) { return seen.size() == k || !seen.insert(link.target).second; });
}

}  // namespace

std::vector<Option> options_of(PredictOptions& options) {
  return {
      {options.k, "k", "How many links to list for each node", {1, kNoNode}},
      {options.relation, "relation", "List only links of this relation, from either of its ends"},
      {options.type, "type", "List only links to nodes of this type"},
      {options.exact, "exact",
       "Whether to scan every node for near vectors; by default thousands of queries to a large model use "
       "an index"}};
}

std::vector<std::vector<LikelyLink>> predict(const Model& model, std::span<const NodeIndex> nodes,
                                             const PredictOptions& options, const Control& control) {
  const Graph& graph = *model.graph;
  const auto k = static_cast<std::size_t>(checked(options).k);
  require_links(model, "predict");
  const std::optional<TypeIndex> type = type_named(graph, options.type);
  const std::optional<RelationIndex> named = relation_named(graph, options.relation);
  check_query_nodes(model, nodes, control);
  std::vector<std::vector<LikelyLink>> results(nodes.size());
  with_threads(control, [&] {
    RankingContext context(model, named.has_value());
    const std::vector<RelationQueries> all = queries_by_relation(context, nodes, named, type);
    for (std::size_t index = 0; index < all.size(); ++index) {
      const RelationQueries& queries = all[index];
      if (queries.nodes.empty()) continue;
      const auto relation = static_cast<RelationIndex>(index);
      const auto keep = [&](std::size_t query, const std::vector<Neighbour>& targets) {
        std::vector<LikelyLink>& links = results[queries.positions[query]];
        const bool merges = !links.empty();
        for (const auto& [target, share] : targets) {
          links.push_back(
              {target, graph.relations.empty() ? kNoRelation : relation, share * queries.shares[query]});
        }
        if (merges) keep_best(links, k);
      };
      Ranker(context, relation, control).rank(queries.nodes, k, type, options.exact, keep);
    }
  });
  return results;
}

}  // namespace amble
