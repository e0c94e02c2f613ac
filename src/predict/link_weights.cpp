#include "predict/link_weights.h"

#include <algorithm>
#include <cmath>

#include "linalg/solve.h"

namespace amble {
namespace {

// About how many examples it takes to move a weight half way from its prior.
constexpr double kSharedPenalty = 8;
constexpr double kGroupPenalty = 60;
// Relations differ far more than kinds of node do.
constexpr double kRelationPenalty = 20;
// The same for the intercept of log Z, of which one example tells much, and for its slope.
constexpr double kInterceptPenalty = 0.5;
constexpr double kSlopePenalty = 20;

enum WeightColumn : std::uint8_t { kIntercept = kMostLogitFeatures, kSlope, kByRelation, kWeightColumns };

float log_links(std::size_t count) {
  return std::log1p(static_cast<float>(count));
}

}  // namespace

LinkWeights::Row LinkWeights::fit_row(std::span<const ChoiceSet> choices, std::span<const Example> examples,
                                      const Row& prior, double penalty) {
  Row row = {fit_conditional_logit(choices, prior.weights, penalty)};
  // Ridge regression of log Z, about the prior's line.
  std::array<double, 4> normal = {kInterceptPenalty, 0, 0, kSlopePenalty};
  std::array<double, 2> change = {};
  for (std::size_t index = 0; index < choices.size(); ++index) {
    const double links = log_links(examples[index].link_count);
    const double error = log_partition(choices[index], row.weights) - prior.intercept - prior.slope * links;
    normal = {normal[0] + 1, normal[1] + links, normal[2] + links, normal[3] + links * links};
    change = {change[0] + error, change[1] + error * links};
  }
  solve_definite(normal, change.size(), change);
  row.intercept = prior.intercept + static_cast<float>(change[0]);
  row.slope = prior.slope + static_cast<float>(change[1]);
  return row;
}

LinkWeights LinkWeights::fit(std::vector<Example> examples, const Prior& prior, const LinkLists& links) {
  LinkWeights weights(links);
  const auto group_of = [&](const Example& example) { return weights.group_of(example.end); };
  std::erase_if(examples, [](const Example& example) { return example.choice.empty(); });
  std::ranges::stable_sort(examples, {}, group_of);
  std::vector<ChoiceSet> choices(examples.size());
  for (std::size_t index = 0; index < examples.size(); ++index)
    choices[index] = std::move(examples[index].choice);
  // Without any signal, Z is the number of targets.
  const Row shared = fit_row(choices, examples, {prior.weights, log_links(links.graph().node_count())},
                             prior.firmness * kSharedPenalty);
  weights.rows_ = {shared};
  if (examples.empty() || group_of(examples.front()) == group_of(examples.back())) return weights;
  weights.rows_.resize(group_of(examples.back()) + 2, shared);
  for (std::size_t first = 0; first < examples.size();) {
    const std::size_t group = group_of(examples[first]);
    const std::size_t count = std::ranges::equal_range(examples, group, {}, group_of).size();
    weights.rows_[group + 1] =
        fit_row(std::span(choices).subspan(first, count), std::span(examples).subspan(first, count), shared,
                prior.firmness * (links.by_relation() ? kRelationPenalty : kGroupPenalty));
    first += count;
  }
  return weights;
}

float LinkWeights::usual_log_partition(LinkEnd end, std::size_t link_count) const {
  const Row& row = row_of(end);
  return row.intercept + row.slope * log_links(link_count);
}

Matrix LinkWeights::to_table() const {
  Matrix table(rows_.size(), kWeightColumns);
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    const std::span<float> row = table.row(index);
    std::ranges::copy(rows_[index].weights, row.begin());
    row[kIntercept] = rows_[index].intercept;
    row[kSlope] = rows_[index].slope;
    row[kByRelation] = by_relation_ ? 1 : 0;
  }
  return table;
}

std::optional<LinkWeights> LinkWeights::from_table(const Matrix& table, const LinkLists& links) {
  if (table.rows() == 0 || table.columns() != kWeightColumns) return std::nullopt;
  LinkWeights weights(links);
  // An update may have given two types a second relation, and so numbered the groups anew.
  const bool same_groups = (table.row(0)[kByRelation] != 0) == links.by_relation();
  weights.rows_.resize(same_groups ? table.rows() : 1);
  for (std::size_t index = 0; index < weights.rows_.size(); ++index) {
    const std::span<const float> row = table.row(index);
    std::ranges::copy(row.first(kMostLogitFeatures), weights.rows_[index].weights.begin());
    weights.rows_[index].intercept = row[kIntercept];
    weights.rows_[index].slope = row[kSlope];
  }
  return weights;
}

}  // namespace amble
