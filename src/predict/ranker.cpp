#include "predict/ranker.h"

#include <algorithm>
#include <cmath>

#include "base/random.h"
#include "base/threads.h"
#include "kernels/dense.h"
#include "linalg/normalise.h"
#include "search/top_k.h"

namespace amble {
namespace {

constexpr std::size_t kExamples = 400;
/// For each training link, how many negatives the walks supply, and how many more are drawn uniformly.
constexpr std::size_t kNegatives = 64;
/// Candidates beyond k from each of the vectors, the walks and popularity.
constexpr std::size_t kSpareNear = 20;
constexpr std::size_t kSpare = 90;
/// The c of log(1 + c p), which is linear in a walk's probability p below 1 / c, and logarithmic above.
constexpr float kProbabilityScale = 1000;

constexpr LinkFeatures kWalkPrior = {0, 0, 0.2F, 1, 1};
constexpr LinkFeatures kVectorPrior = {8, 0, 1, 0, 0};
constexpr LinkFeatures kMatrixPrior = {8, 0.2F, 1, 0, 0};

}  // namespace

RankingContext::RankingContext(const Model& trained, bool one_relation)
    : model(trained),
      per_relation(one_relation),
      schema(*trained.graph),
      adjacency(*trained.graph),
      matrices(relation_matrices(trained)),
      walks_(worker_count()) {}

ShortWalks& RankingContext::walks() {
  std::unique_ptr<ShortWalks>& own = walks_[worker_index()];
  if (!own) own = std::make_unique<ShortWalks>(adjacency);
  return *own;
}

/// Computes the features of links from one source, as if its link to `held_out` were not there.
class Ranker::SourceFeatures {
 public:
  SourceFeatures(const Ranker& ranker, NodeIndex source, NodeIndex held_out)
      : ranker_(ranker),
        walks_(ranker.context_.walks()),
        held_out_(held_out),
        unit_(ranker.context_.model.vectors.columns()) {
    walks_.walk(source, held_out);
    normalise(ranker.context_.model.vectors.row(source), unit_);
    if (!ranker.uses_matrix_) return;
    const auto& [nodes, matrices] = *ranker.context_.matrices;
    projected_.resize(nodes.columns());
    for (std::size_t row = 0; row < projected_.size(); ++row) {
      kernels::add_scaled(matrices.row(ranker.relation_ * projected_.size() + row).data(),
                          nodes.row(source)[row], projected_.size(), projected_.data());
    }
  }

  const ShortWalks& walks() const { return walks_; }

  LinkFeatures of(NodeIndex target) const {
    const float* vector = ranker_.context_.model.vectors.row(target).data();
    LinkFeatures features = {};
    features[kCosine] = kernels::dot(unit_.data(), vector, unit_.size()) /
                        std::sqrt(kernels::dot(vector, vector, unit_.size()));
    if (!projected_.empty()) {
      features[kMatrixScore] = kernels::dot(
          projected_.data(), ranker_.context_.matrices->nodes.row(target).data(), projected_.size());
    }
    features[kLogDegree] =
        std::log(static_cast<float>(ranker_.in_degree_[target] + (target == held_out_ ? 0 : 1)));
    features[kTwoSteps] = std::log(1 + kProbabilityScale * walks_.at(target).two);
    features[kThreeSteps] = std::log(1 + kProbabilityScale * walks_.at(target).three);
    for (float& feature : features) feature = std::isfinite(feature) ? feature : 0;
    return features;
  }

 private:
  const Ranker& ranker_;
  ShortWalks& walks_;
  NodeIndex held_out_;
  std::vector<float> unit_;
  /// e_u M_r, or empty.
  std::vector<float> projected_;
};

Ranker::Ranker(RankingContext& context, RelationIndex relation, const Control& control)
    : context_(context),
      control_(control),
      relation_(relation),
      // If the types of the ends decide the relation, its matrix adds nothing to the vectors.
      uses_matrix_(context.matrices && context.schema.of(relation).has_parallel_relation),
      in_degree_(context.model.graph->node_count()),
      is_target_(in_degree_.size()) {
  const RelationSchema& schema = context.schema.of(relation);
  for (const auto& [source, target] : schema.arcs) ++in_degree_[target];
  for (NodeIndex node = 0; node < in_degree_.size(); ++node) {
    const bool fits = schema.bipartite
                          ? in_degree_[node] > 0
                          : std::ranges::binary_search(schema.target_types, context.model.graph->type(node));
    if (!fits || is_zero(context.model.vectors.row(node))) continue;
    is_target_[node] = true;
    targets_.push_back(node);
  }
  if (!targets_.empty()) fit();
}

bool Ranker::is_candidate(NodeIndex source, NodeIndex target) const {
  if (source == target || !is_target_[target] || !context_.schema.can_link(source, target)) return false;
  const Graph& graph = *context_.model.graph;
  const std::span<const NodeIndex> ends = graph.neighbours(source);
  const auto links = std::equal_range(ends.begin(), ends.end(), target);
  return std::none_of(links.first, links.second, [&](const NodeIndex& end) {
    return !context_.per_relation ||
           graph.relation(static_cast<ArcIndex>(&end - graph.targets.data())) == relation_;
  });
}

std::vector<NodeIndex> Ranker::reached(NodeIndex source, const ShortWalks& walks, std::size_t most,
                                       std::optional<TypeIndex> type) const {
  TopK best(most);
  for (const NodeIndex node : walks.reached()) {
    const float probability = walks.at(node).two + walks.at(node).three;
    if (probability < best.threshold() || (type && context_.model.graph->type(node) != *type)) continue;
    if (is_candidate(source, node)) best.offer({node, probability});
  }
  std::vector<NodeIndex> nodes;
  for (const Neighbour& neighbour : std::move(best).sorted()) nodes.push_back(neighbour.node);
  return nodes;
}

ChoiceSet Ranker::choice_set_of(NodeIndex source, NodeIndex target) const {
  const SourceFeatures features(*this, source, target);
  ChoiceSet choice = {{features.of(target)}};
  const std::vector<NodeIndex> close = reached(source, features.walks(), kNegatives, std::nullopt);
  for (const NodeIndex node : close) choice.push_back({features.of(node)});
  Random random = Random(source).stream(target);
  const float count = static_cast<float>(targets_.size()) / kNegatives;
  for (std::size_t draw = 0; draw < kNegatives; ++draw) {
    const NodeIndex node = targets_[random.below(targets_.size())];
    if (is_candidate(source, node) && std::ranges::find(close, node) == close.end())
      choice.push_back({features.of(node), count});
  }
  return choice;
}

void Ranker::fit() {
  const auto& arcs = context_.schema.of(relation_).arcs;
  std::vector<ChoiceSet> choices(std::min(kExamples, arcs.size()));
  parallel_for(choices.size(), [&](std::size_t example) {
    control_.throw_if_cancelled();
    const std::size_t arc = arcs.size() <= kExamples ? example : Random(example).below(arcs.size());
    choices[example] = choice_set_of(arcs[arc].first, arcs[arc].second);
  });
  std::array models = {uses_matrix_ ? kMatrixPrior : kVectorPrior, kWalkPrior};
  parallel_for(models.size(),
               [&](std::size_t index) { models[index] = fit_conditional_logit(choices, models[index]); });
  std::ranges::transform(models[0], models[1], weights_.begin(),
                         [](float one, float other) { return (one + other) / 2; });
}

std::vector<Neighbour> Ranker::best_of(const SourceFeatures& features, std::vector<NodeIndex> candidates,
                                       std::size_t k) const {
  std::ranges::sort(candidates);
  candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
  const Matrix& vectors = context_.model.vectors;
  for (const NodeIndex node : candidates) kernels::prefetch_row(vectors.row(node).data(), vectors.columns());
  std::vector<Neighbour> scored(candidates.size());
  std::ranges::transform(candidates, scored.begin(), [&](NodeIndex node) {
    return Neighbour{node, logit(features.of(node), weights_)};
  });
  const auto end = scored.begin() + static_cast<std::ptrdiff_t>(std::min(k, scored.size()));
  std::ranges::partial_sort(scored, end, kRanksHigher);
  const float top = scored.empty() ? 0 : scored[0].score;
  float total = 0;
  for (Neighbour& target : scored) total += target.score = std::exp(target.score - top);
  for (Neighbour& target : scored) target.score /= total;
  return {scored.begin(), end};
}

void Ranker::rank(std::span<const NodeIndex> sources, std::size_t k, std::optional<TypeIndex> type,
                  std::optional<bool> exact, OnResult found) const {
  const Model& model = context_.model;
  std::vector<NodeIndex> offered = targets_;
  std::erase_if(offered, [&](NodeIndex node) { return type && model.graph->type(node) != *type; });
  // Four times as many, since some are linked to a source already, or are on its side of a bipartite graph.
  TopK most_linked(4 * (k + kSpare));
  for (const NodeIndex node : offered) most_linked.offer({node, static_cast<float>(in_degree_[node])});
  const std::vector<Neighbour> popular = std::move(most_linked).sorted();

  std::vector<const float*> queries(sources.size());
  std::ranges::transform(sources, queries.begin(),
                         [&](NodeIndex node) { return model.vectors.row(node).data(); });
  const auto allows = [&](std::size_t query, NodeIndex node) { return is_candidate(sources[query], node); };
  const auto rerank = [&](std::size_t query, const std::vector<Neighbour>& nearest) {
    const SourceFeatures features(*this, sources[query], kNoNode);
    std::vector<NodeIndex> candidates = reached(sources[query], features.walks(), k + kSpare, type);
    const std::size_t enough = candidates.size() + k + kSpare;
    for (auto next = popular.begin(); next != popular.end() && candidates.size() < enough; ++next) {
      if (allows(query, next->node)) candidates.push_back(next->node);
    }
    for (const Neighbour& neighbour : nearest) candidates.push_back(neighbour.node);
    found(query, best_of(features, std::move(candidates), k));
  };
  find_nearest({model.vectors, offered, queries, k + kSpareNear, allows}, exact, control_, rerank);
}

}  // namespace amble
