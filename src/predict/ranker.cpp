#include "predict/ranker.h"

#include <algorithm>
#include <cmath>

#include "base/random.h"
#include "base/threads.h"
#include "kernels/dense.h"
#include "linalg/row_products.h"
#include "search/best.h"

namespace amble {
namespace {

constexpr std::size_t kExamples = 400;
/// In an example, how many rivals come from the walks, and how many more by chance.
constexpr std::size_t kRivals = 64;
/// Candidates beyond k from each of the vectors, the walks and popularity.
constexpr std::size_t kSpareNear = 20;
constexpr std::size_t kSpare = 90;
/// A walk's chance counts in proportion below one in so many, and by its logarithm above.
constexpr float kChanceScale = 1000;

constexpr Clues kWalkPrior = {0, 0, 0.2F, 1, 1};
constexpr Clues kVectorPrior = {8, 0, 1, 0, 0};
constexpr Clues kMatrixPrior = {8, 0.2F, 1, 0, 0};

}  // namespace

RankingGround::RankingGround(const Model& trained, bool one_relation)
    : model(trained),
      per_relation(one_relation),
      census(*trained.graph),
      around(*trained.graph),
      matrices(relation_matrices(trained)),
      walks_(worker_count()) {}

ShortWalks& RankingGround::walks() {
  std::unique_ptr<ShortWalks>& own = walks_[worker_index()];
  if (!own) own = std::make_unique<ShortWalks>(around);
  return *own;
}

/// The network as one source sees it, without its link to `hidden`.
class Ranker::View {
 public:
  View(const Ranker& ranker, NodeIndex source, NodeIndex hidden)
      : ranker_(ranker),
        walks_(ranker.ground_.walks()),
        hidden_(hidden),
        unit_(ranker.ground_.model.vectors.columns()) {
    walks_.walk(source, hidden);
    normalize(ranker.ground_.model.vectors.row(source), unit_);
    if (!ranker.uses_matrix_) return;
    const auto& [nodes, matrices] = *ranker.ground_.matrices;
    moved_.resize(nodes.columns());
    for (std::size_t row = 0; row < moved_.size(); ++row) {
      kernels::add_scaled(matrices.row(ranker.relation_ * moved_.size() + row).data(), nodes.row(source)[row],
                          moved_.size(), moved_.data());
    }
  }

  const ShortWalks& walks() const { return walks_; }

  Clues of(NodeIndex target) const {
    const float* vector = ranker_.ground_.model.vectors.row(target).data();
    Clues clues = {};
    clues[kCosine] = kernels::dot(unit_.data(), vector, unit_.size()) /
                     std::sqrt(kernels::dot(vector, vector, unit_.size()));
    if (!moved_.empty()) {
      clues[kMatrixScore] =
          kernels::dot(moved_.data(), ranker_.ground_.matrices->nodes.row(target).data(), moved_.size());
    }
    clues[kPopularity] =
        std::log(static_cast<float>(ranker_.popularity_[target] + (target == hidden_ ? 0 : 1)));
    clues[kTwoSteps] = std::log(1 + kChanceScale * walks_.at(target).two);
    clues[kThreeSteps] = std::log(1 + kChanceScale * walks_.at(target).three);
    for (float& clue : clues) clue = std::isfinite(clue) ? clue : 0;
    return clues;
  }

 private:
  const Ranker& ranker_;
  ShortWalks& walks_;
  NodeIndex hidden_;
  std::vector<float> unit_;
  /// e_u M_r, or empty.
  std::vector<float> moved_;
};

Ranker::Ranker(RankingGround& ground, RelationIndex relation, const Control& control)
    : ground_(ground),
      control_(control),
      relation_(relation),
      // Where the kinds of the ends already tell the relation, the matrices only add what the vectors know.
      uses_matrix_(ground.matrices && ground.census.of(relation).has_rival),
      popularity_(ground.model.graph->node_count()),
      is_target_(popularity_.size()) {
  const RelationCensus& census = ground.census.of(relation);
  for (const auto& [source, target] : census.arcs) ++popularity_[target];
  for (NodeIndex node = 0; node < popularity_.size(); ++node) {
    const bool fits = census.own_kinds
                          ? popularity_[node] > 0
                          : std::ranges::binary_search(census.target_types, ground.model.graph->type(node));
    if (!fits || is_zero(ground.model.vectors.row(node))) continue;
    is_target_[node] = true;
    targets_.push_back(node);
  }
  if (!targets_.empty()) fit();
}

bool Ranker::is_open(NodeIndex source, NodeIndex target) const {
  if (source == target || !is_target_[target] || !ground_.census.can_link(source, target)) return false;
  const Graph& graph = *ground_.model.graph;
  const std::span<const NodeIndex> ends = graph.neighbours(source);
  const auto links = std::equal_range(ends.begin(), ends.end(), target);
  return std::none_of(links.first, links.second, [&](const NodeIndex& end) {
    return !ground_.per_relation ||
           graph.relation(static_cast<ArcIndex>(&end - graph.targets.data())) == relation_;
  });
}

std::vector<NodeIndex> Ranker::reached(NodeIndex source, const ShortWalks& walks, std::size_t most,
                                       std::optional<TypeIndex> type) const {
  Best best(most);
  for (const NodeIndex node : walks.reached()) {
    const float chance = walks.at(node).two + walks.at(node).three;
    if (chance < best.bar() || (type && ground_.model.graph->type(node) != *type)) continue;
    if (is_open(source, node)) best.offer({node, chance});
  }
  std::vector<NodeIndex> nodes;
  for (const Neighbour& neighbour : std::move(best).sorted()) nodes.push_back(neighbour.node);
  return nodes;
}

LinkChoice Ranker::choice_behind(NodeIndex source, NodeIndex target) const {
  const View view(*this, source, target);
  LinkChoice choice = {{view.of(target)}};
  const std::vector<NodeIndex> close = reached(source, view.walks(), kRivals, std::nullopt);
  for (const NodeIndex node : close) choice.push_back({view.of(node)});
  Random random = Random(source).stream(target);
  const float count = static_cast<float>(targets_.size()) / kRivals;
  for (std::size_t draw = 0; draw < kRivals; ++draw) {
    const NodeIndex node = targets_[random.below(targets_.size())];
    if (is_open(source, node) && std::ranges::find(close, node) == close.end())
      choice.push_back({view.of(node), count});
  }
  return choice;
}

void Ranker::fit() {
  const auto& arcs = ground_.census.of(relation_).arcs;
  std::vector<LinkChoice> choices(std::min(kExamples, arcs.size()));
  parallel_for(choices.size(), [&](std::size_t example) {
    control_.throw_if_cancelled();
    const std::size_t arc = arcs.size() <= kExamples ? example : Random(example).below(arcs.size());
    choices[example] = choice_behind(arcs[arc].first, arcs[arc].second);
  });
  std::array models = {uses_matrix_ ? kMatrixPrior : kVectorPrior, kWalkPrior};
  parallel_for(models.size(),
               [&](std::size_t index) { models[index] = fit_choices(choices, models[index]); });
  std::ranges::transform(models[0], models[1], weights_.begin(),
                         [](float one, float other) { return (one + other) / 2; });
}

std::vector<Neighbour> Ranker::best_of(const View& view, std::vector<NodeIndex> candidates,
                                       std::size_t k) const {
  std::ranges::sort(candidates);
  candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
  const Matrix& vectors = ground_.model.vectors;
  for (const NodeIndex node : candidates) kernels::prefetch_row(vectors.row(node).data(), vectors.columns());
  std::vector<Neighbour> scored(candidates.size());
  std::ranges::transform(candidates, scored.begin(), [&](NodeIndex node) {
    return Neighbour{node, weighed(view.of(node), weights_)};
  });
  const auto end = scored.begin() + static_cast<std::ptrdiff_t>(std::min(k, scored.size()));
  std::ranges::partial_sort(scored, end, kBetter);
  const float top = scored.empty() ? 0 : scored[0].score;
  float total = 0;
  for (Neighbour& target : scored) total += target.score = std::exp(target.score - top);
  for (Neighbour& target : scored) target.score /= total;
  return {scored.begin(), end};
}

void Ranker::rank(std::span<const NodeIndex> sources, std::size_t k, std::optional<TypeIndex> type,
                  std::optional<bool> exact, Found found) const {
  const Model& model = ground_.model;
  std::vector<NodeIndex> offered = targets_;
  std::erase_if(offered, [&](NodeIndex node) { return type && model.graph->type(node) != *type; });
  // With room for those that a source has already, or that are on its own side.
  Best most_linked(4 * (k + kSpare));
  for (const NodeIndex node : offered) most_linked.offer({node, static_cast<float>(popularity_[node])});
  const std::vector<Neighbour> popular = std::move(most_linked).sorted();

  std::vector<const float*> queries(sources.size());
  std::ranges::transform(sources, queries.begin(),
                         [&](NodeIndex node) { return model.vectors.row(node).data(); });
  const auto allows = [&](std::size_t query, NodeIndex node) { return is_open(sources[query], node); };
  const auto rerank = [&](std::size_t query, const std::vector<Neighbour>& nearest) {
    const View view(*this, sources[query], kNoNode);
    std::vector<NodeIndex> candidates = reached(sources[query], view.walks(), k + kSpare, type);
    const std::size_t enough = candidates.size() + k + kSpare;
    for (auto next = popular.begin(); next != popular.end() && candidates.size() < enough; ++next) {
      if (allows(query, next->node)) candidates.push_back(next->node);
    }
    for (const Neighbour& neighbour : nearest) candidates.push_back(neighbour.node);
    found(query, best_of(view, std::move(candidates), k));
  };
  find_nearest({model.vectors, offered, queries, k + kSpareNear, allows}, exact, control_, rerank);
}

}  // namespace amble
