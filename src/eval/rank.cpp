// Recall and NDCG as in LightGCN (He et al. 2020), and filtered MRR and Hits as in TransE (Bordes et al.
// 2013), of the lists that predict() would serve.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "amble/error.h"
#include "amble/eval.h"
#include "amble/queries.h"
#include "amble/timeline.h"
#include "base/shown.h"
#include "eval/pairs.h"
#include "eval/popularity.h"
#include "eval/rank_questions.h"
#include "graph/id_lookup.h"
#include "model/requirements.h"
#include "serve/relation_names.h"

namespace amble {
namespace {

/// An answer below so many offers adds under 1/200 to the MRR, and counts as not found.
constexpr std::size_t kOffersForMrr = 200;

using Offers = std::span<const NodeIndex>;
/// Adds one question's scores to a ranker's sums.
using AddScores = void (*)(const RankQuestion& question, Offers offers, std::size_t k, RankScores& sums);

void add_recall(const RankQuestion& question, Offers offers, std::size_t k, RankScores& sums) {
  const auto gain = [](std::size_t place) { return 1 / std::log2(place + 2); };
  double best = 0;
  for (std::size_t place = 0; place < std::min(k, question.wanted.size()); ++place) best += gain(place);
  std::size_t place = 0;
  for (const NodeIndex node : offers) {
    if (std::ranges::binary_search(question.wanted, node)) {
      sums.recall += 1 / static_cast<double>(question.wanted.size());
      sums.ndcg += gain(place) / best;
    } else if (std::ranges::binary_search(question.validated, node)) {
      continue;
    }
    if (++place == k) break;
  }
}

void add_ranks(const RankQuestion& question, Offers offers, std::size_t k, RankScores& sums) {
  std::size_t rank = 1;
  for (const NodeIndex node : offers) {
    if (!std::ranges::binary_search(question.right, node)) {
      ++rank;
      continue;
    }
    const auto times = static_cast<double>(std::ranges::count(question.answers, node));
    sums.mrr += times / static_cast<double>(rank);
    if (rank <= k) sums.hits += times;
  }
}

/// The predictor weighs more candidates for a longer list, so recall is not taken from the lists for MRR.
std::vector<RankScores> scores_of(const Model& model, const RankQuestions& questions, std::size_t k,
                                  const Control& control) {
  const Predictor predictor(model, control);
  std::vector<RankScores> scores = {{"predictor"}, {"popularity"}};
  Timeline timeline(control);
  const auto ask = [&](std::vector<NodeIndex> RankQuestion::*truth, std::size_t depth, AddScores add) {
    std::vector<const RankQuestion*> asked;
    std::vector<Query> queries;
    for (const RankQuestion& question : questions.asked) {
      if ((question.*truth).empty()) continue;
      asked.push_back(&question);
      queries.push_back(question.query);
    }
    const Popularity popularity(*model.graph, queries);
    const PredictOptions options = {.k = static_cast<std::int64_t>(std::min<std::size_t>(depth, kNoNode))};
    predict_in_batches(predictor, queries, options, {}, timeline.control(),
                       [&](std::size_t at, auto answers) {
                         for (const std::vector<LikelyLink>& links : answers) {
                           std::vector<NodeIndex> offers(links.size());
                           std::ranges::transform(links, offers.begin(), &LikelyLink::target);
                           add(*asked[at], offers, k, scores[0]);
                           add(*asked[at], popularity.offers(queries[at], depth), k, scores[1]);
                           ++at;
                         }
                       });
  };
  std::size_t most_validated = 0;
  double for_recall = 0;
  double for_ranks = 0;
  for (const RankQuestion& question : questions.asked) {
    if (!question.answers.empty()) ++for_ranks;
    if (question.wanted.empty()) continue;
    ++for_recall;
    most_validated = std::max(most_validated, question.validated.size());
  }
  timeline.begin_part(for_recall / (for_recall + for_ranks));
  ask(&RankQuestion::wanted, k + most_validated, add_recall);
  timeline.begin_part(for_ranks / (for_recall + for_ranks));
  ask(&RankQuestion::answers, std::max(k, kOffersForMrr), add_ranks);
  const auto sources = static_cast<double>(questions.sources);
  const auto answers = static_cast<double>(questions.answers);
  for (RankScores& sums : scores)
    sums = {sums.ranker, sums.recall / sources, sums.ndcg / sources, sums.mrr / answers, sums.hits / answers};
  return scores;
}

bool is_unseen(const Graph& graph, const Link& link) {
  return std::max(link.source, link.target) >= graph.node_count() ||
         (link.relation != kNoRelation && link.relation >= graph.relations.size());
}

/// Whether amble made the relation up from the types of the ends, as "user-item", so that the input had none.
bool is_inferred(const Graph& graph, const Link& link) {
  if (link.relation >= graph.relations.size() || graph.type_names.empty()) return false;
  const std::string& name = graph.relations[link.relation].name;
  if (link.source >= graph.node_count() || link.target >= graph.node_count()) return false;
  return name == graph.type_names[graph.type(link.source)] + '-' + graph.type_names[graph.type(link.target)];
}

/// Each id and relation that the graph lacks gets an index of its own, beyond the graph's.
std::vector<Link> links_of(const Graph& graph, const EdgeRows& rows) {
  std::vector<NodeIndex> nodes = positions_in(graph.ids, rows.ids);
  for (NodeIndex unseen = graph.node_count(); NodeIndex & node : nodes) {
    if (node == kNoNode) node = unseen++;
  }
  RelationNames names(graph);
  std::vector<Query> relations;
  for (auto unseen = static_cast<RelationIndex>(graph.relations.size());
       const auto& name : rows.relation_names) {
    const Query unknown = {.relation = graph.relations.empty() ? kNoRelation : unseen++};
    relations.push_back(names.find(name).value_or(unknown));
  }
  std::vector<Link> links;
  for (std::size_t row = 0; row < rows.sources.size(); ++row) {
    if (!rows.weights.empty() && rows.weights[row] == 0) continue;
    Link& link = links.emplace_back(Link{nodes[rows.sources[row]], nodes[rows.targets[row]]});
    if (rows.relations.empty()) continue;
    link.relation = relations[rows.relations[row]].relation;
    if (relations[rows.relations[row]].incoming) std::swap(link.source, link.target);
  }
  return links;
}

}  // namespace

std::vector<Option> options_of(RankOptions& options) {
  return {
      {options.k, "k", "How many offers count for recall, NDCG and hits", {1, kNoNode}},
      {options.unseen,
       "unseen",
       "A test link with an end that training never saw counts as not found (zero), or is left out (skip)",
       {.choices = {"zero", "skip"}}}};
}

Ranking evaluate_ranking(const Model& model, std::span<const Link> test, std::span<const Link> valid,
                         const RankOptions& options, const Control& control) {
  const RankOptions settled = checked(options);
  const Graph& graph = *model.graph;
  require_links(model, "ranking");
  std::vector<Link> links(test.begin(), test.end());
  const auto unseen = [&](const Link& link) { return is_unseen(graph, link); };
  const auto unseen_links = static_cast<std::size_t>(std::ranges::count_if(links, unseen));
  if (unseen_links == links.size()) throw InputError("there is no test link whose ends the model knows");
  if (settled.unseen == "skip") std::erase_if(links, unseen);
  if (std::ranges::all_of(links,
                          [&](const Link& link) { return unseen(link) || is_inferred(graph, link); })) {
    for (Link& link : links) link.relation = kNoRelation;
  }
  const auto trained =
      std::ranges::count_if(links, [&](const Link& link) { return !unseen(link) && has_link(graph, link); });
  if (trained > 0) {
    control.note(fmt::format("{} of the {} test links were trained on, and so are never offered.", trained,
                             links.size()));
  }
  const RankQuestions questions = rank_questions(graph, links, valid);
  return {static_cast<std::uint64_t>(options.k), links.size(), unseen_links, questions.sources,
          scores_of(model, questions, static_cast<std::size_t>(options.k), control)};
}

Ranking evaluate_ranking(const Model& model, const EdgeRows& test, const std::optional<EdgeRows>& valid,
                         const RankOptions& options, const Control& control) {
  const Graph& graph = *model.graph;
  require_links(model, "ranking");
  const std::vector<Link> links = links_of(graph, test);
  if (!links.empty() &&
      std::ranges::all_of(links, [&](const Link& link) { return is_unseen(graph, link); })) {
    const std::string_view id =
        test.ids[links[0].source < graph.node_count() ? test.targets[0] : test.sources[0]];
    throw InputError(
        fmt::format("the model knows the ends and the relation of no test link, such as that of {}.{}",
                    shown(id), suggestions_for(id, graph.ids)));
  }
  return evaluate_ranking(model, links, valid ? links_of(graph, *valid) : std::vector<Link>(), options,
                          control);
}

}  // namespace amble
