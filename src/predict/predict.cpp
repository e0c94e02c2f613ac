#include "amble/predict.h"

#include <fmt/format.h>

#include "amble/error.h"
#include "base/reported_loop.h"
#include "base/threads.h"
#include "model/requirements.h"
#include "predict/ranking.h"

namespace amble {
namespace {

void check_relation(const Graph& graph, RelationIndex relation) {
  if (relation != kNoRelation && relation >= graph.relations.size())
    throw InputError(fmt::format("there is no relation of index {}", relation));
}

}  // namespace

std::vector<Option> options_of(PredictOptions& options) {
  return {
      {options.k, "k", "How many links to list for each node", {1, kNoNode}},
      {options.relation, "relation", "List only links of this relation, from either of its ends"},
      {options.type, "type", "List only links to nodes of this type"},
      {options.incoming, "incoming", "List links that lead to the node, in a directed network"},
      {options.known, "known", "Also offer links that are there already, as for repeat purchases"},
      {options.explain, "explain", "Name the node's links that speak most for each new one"},
      {options.exact, "exact",
       "Whether to scan every vector for candidates; by default a large model uses an index, or its links"}};
}

Predictor::Predictor(std::unique_ptr<const LinkScorer> scorer) : scorer_(std::move(scorer)) {}

Predictor::Predictor(const Model& model, const Control& control) {
  require_links(model, "predicting links");
  announce("listing the links", control);
  with_threads(control, [&] { scorer_ = std::make_unique<LinkScorer>(model, control); });
}

Predictor::Predictor(Predictor&& other) noexcept = default;
Predictor& Predictor::operator=(Predictor&& other) noexcept = default;
Predictor::~Predictor() = default;

std::vector<std::vector<LikelyLink>> Predictor::predict(std::span<const Query> queries,
                                                        const PredictOptions& options,
                                                        const Candidates& candidates,
                                                        const Control& control) const {
  const Graph& graph = scorer_->graph();
  for (const Query& query : queries) {
    if (query.source == kNoNode && query.basket.empty())
      throw InputError("a query needs a source or a basket");
    if (query.source != kNoNode) check_node(graph, query.source);
    for (const NodeIndex node : query.basket) check_node(graph, node);
    check_relation(graph, query.relation);
  }
  if (candidates.among) {
    for (const NodeIndex node : *candidates.among) check_node(graph, node);
  }
  std::vector<std::vector<LikelyLink>> results;
  with_threads(control,
               [&] { results = rank_links(*scorer_, queries, checked(options), candidates, control); });
  return results;
}

std::vector<float> Predictor::score(std::span<const Link> links, const Control& control) const {
  const Graph& graph = scorer_->graph();
  for (const Link& link : links) {
    if (link.source != kNoNode) check_node(graph, link.source);
    if (link.target != kNoNode) check_node(graph, link.target);
    check_relation(graph, link.relation);
  }
  std::vector<float> scores;
  with_threads(control, [&] { scores = score_links(*scorer_, links, control); });
  return scores;
}

std::vector<std::vector<LikelyLink>> predict(const Model& model, std::span<const NodeIndex> nodes,
                                             const PredictOptions& options, const Control& control) {
  std::vector<Query> queries(nodes.size());
  for (std::size_t index = 0; index < nodes.size(); ++index) queries[index].source = nodes[index];
  return Predictor(model, control).predict(queries, options, {}, control);
}

}  // namespace amble
