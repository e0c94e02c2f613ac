#include "train/adversarial/softmax_batch.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/dense.h"

namespace amble {
namespace {

// a, b and c of the header, chosen by the AUC of links held out of Yelp's training set.
constexpr float kAnchorWeight = 1;
constexpr float kAnchorLevel = 2;
constexpr float kLengthPenalty = 0.25F;

/// Replaces the scores by their softmax, and returns log sum exp(score).
float to_softmax(std::span<float> scores) {
  const float best = std::ranges::max(scores);
  float sum = 0;
  for (float& score : scores) {
    score = std::exp(score - best);
    sum += score;
  }
  for (float& score : scores) score /= sum;
  return best + std::log(sum);
}

struct Softplus {
  /// log(1 + exp(x)), and its derivative, sigmoid(x).
  explicit Softplus(float x) {
    const float small = std::exp(-std::abs(x));
    value = std::max(x, 0.0F) + std::log(1 + small);
    slope = (x > 0 ? 1 : small) / (1 + small);
  }
  float value;
  float slope;
};

/// Adds the descent of the penalty on a row that is used so many times, and returns the penalty.
float penalise_length(kernels::PairEnd row, float uses, std::size_t width) {
  kernels::add_scaled(row.values, -kLengthPenalty * uses, width, row.descent);
  return kLengthPenalty * uses / 2 * kernels::dot(row.values, row.values, width);
}

}  // namespace

void SoftmaxBatch::reset() {
  queries_.clear();
  pairs_.clear();
  right_queries_.clear();
}

double SoftmaxBatch::descend(std::size_t width) {
  scores_.assign(pairs_.size(), 0);
  kernels::score_pairs(pairs_, width, scores_.data());
  for (Query& query : queries_) query.log_sum = to_softmax(wrong_scores(query));
  double cost = 0;
  for (std::size_t pair = pairs_.size() - right_queries_.size(); const std::uint32_t index : right_queries_) {
    Query& query = queries_[index];
    const Softplus miss(query.log_sum - scores_[pair]);
    cost += miss.value + penalise_length(pairs_[pair].second, 1, width);
    scores_[pair++] = miss.slope;
    query.slope += miss.slope;
    ++query.right;
  }
  for (Query& query : queries_) {
    const auto uses = static_cast<float>(query.right);
    const float offset = query.log_sum - std::log(static_cast<float>(query.wrong)) - kAnchorLevel;
    // log cosh x = softplus(2x) - x - log 2
    const Softplus doubled(2 * offset);
    cost += uses * kAnchorWeight *
            (doubled.value - offset - std::numbers::ln2_v<float>)+penalise_length(query.row, uses, width);
    query.slope += uses * kAnchorWeight * (2 * doubled.slope - 1);
    for (float& score : wrong_scores(query)) score *= -query.slope;
  }
  kernels::descend_pairs(pairs_, scores_.data(), width);
  return cost;
}

}  // namespace amble
