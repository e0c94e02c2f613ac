#include "linalg/conditional_logit.h"

#include <algorithm>
#include <cmath>

#include "linalg/solve.h"

namespace amble {
namespace {

constexpr std::size_t kCount = kMostLogitFeatures;

/// The penalised loss at some weights, and its derivatives.
struct Objective {
  double loss = 0;
  std::array<double, kCount> gradient = {};
  std::array<double, kCount* kCount> hessian = {};

  void add(const ChoiceSet& choice, const LogitFeatures& weights) {
    std::vector<float> scores(choice.size());
    std::ranges::transform(choice, scores.begin(),
                           [&](const Alternative& one) { return logit(one.features, weights); });
    const float top = std::ranges::max(scores);
    loss += top - scores[0];
    double total = 0;
    for (std::size_t at = 0; at < scores.size(); ++at)
      total += scores[at] = choice[at].count * std::exp(scores[at] - top);
    loss += std::log(total);
    std::array<double, kCount> mean = {};
    for (std::size_t at = 0; at < scores.size(); ++at) {
      const LogitFeatures& features = choice[at].features;
      const double probability = scores[at] / total;
      for (std::size_t row = 0; row < kCount; ++row) {
        mean[row] += probability * features[row];
        for (std::size_t column = 0; column < kCount; ++column) {
          hessian[row * kCount + column] += probability * features[row] * features[column];
        }
      }
    }
    for (std::size_t row = 0; row < kCount; ++row) {
      gradient[row] += mean[row] - choice[0].features[row];
      for (std::size_t column = 0; column < kCount; ++column)
        hessian[row * kCount + column] -= mean[row] * mean[column];
    }
  }
};

Objective objective_at(std::span<const ChoiceSet> choices, const LogitFeatures& weights,
                       const LogitFeatures& prior) {
  Objective objective;
  for (const ChoiceSet& choice : choices) objective.add(choice, weights);
  for (std::size_t row = 0; row < kCount; ++row) {
    const double away = weights[row] - prior[row];
    objective.loss += away * away / 2;
    objective.gradient[row] = prior[row] == 0 ? 0 : objective.gradient[row] + away;
    for (std::size_t column = 0; column < kCount; ++column) {
      if (prior[row] == 0 || prior[column] == 0) objective.hessian[row * kCount + column] = 0;
    }
    objective.hessian[row * kCount + row] += 1;
  }
  return objective;
}

}  // namespace

LogitFeatures fit_conditional_logit(std::span<const ChoiceSet> choices, const LogitFeatures& prior) {
  constexpr int kMostTrials = 30;
  constexpr double kSmallGain = 0.05;
  LogitFeatures weights = prior;
  Objective objective = objective_at(choices, weights, prior);
  double length = 1;
  for (int trial = 0; trial < kMostTrials; ++trial) {
    std::array step = objective.gradient;
    solve_definite(objective.hessian, kCount, step);
    if (std::inner_product(step.begin(), step.end(), objective.gradient.begin(), 0.0) < kSmallGain) break;
    LogitFeatures tried = weights;
    for (std::size_t at = 0; at < kCount; ++at) tried[at] -= static_cast<float>(length * step[at]);
    if (const Objective there = objective_at(choices, tried, prior); there.loss < objective.loss) {
      weights = tried;
      objective = there;
      length = 1;
    } else {
      length /= 3;
    }
  }
  return weights;
}

}  // namespace amble
