#include "link_request.h"

#include <algorithm>

namespace amble::frontend {
namespace {

/// The type that bare ids have among what is offered: the one asked for, or else the askers' opposite.
std::string offered_type(const NodeFinder& finder, std::span<const Query> queries,
                         const PredictOptions& options) {
  if (options.type) return std::string(finder.type_of_column(*options.type));
  const Graph& graph = finder.graph();
  const std::string_view targets = finder.type_at(End::kTarget);
  const auto is_target = [&](const Query& query) {
    return query.source != kNoNode &&
           graph.ids[query.source].substr(0, graph.ids[query.source].find(':')) == targets;
  };
  return std::string(std::ranges::all_of(queries, is_target) ? finder.type_at(End::kSource) : targets);
}

}  // namespace

ResolvedRequest resolve(const LinkRequest& request, const NodeFinder& finder, const PredictOptions& options,
                        const ReadOptions& read_options, const Control& control) {
  ResolvedRequest resolved;
  std::vector<Query>& queries = resolved.queries;
  if (request.queries) queries = read_queries(finder, *request.queries, read_options, control);
  for (const NodeIndex node : request.nodes) queries.push_back({.source = node});
  if (request.basket && queries.empty()) queries.emplace_back();
  const std::string type = offered_type(finder, queries, options);
  if (request.basket) {
    const std::vector<NodeIndex> basket = finder.find_all(*request.basket, type, "the basket", control);
    for (Query& query : queries) query.basket = basket;
  }
  if (request.among) read_among(finder, *request.among, type, resolved.candidates, read_options, control);
  if (request.exclude)
    read_excluded(finder, *request.exclude, type, resolved.candidates, read_options, control);
  return resolved;
}

}  // namespace amble::frontend
