#include "linalg/conditional_logit.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "amble/array.h"
#include "base/threads.h"
#include "linalg/solve.h"

namespace amble {
namespace {

constexpr std::size_t kCount = kMostLogitFeatures;
constexpr std::size_t kSetsPerTask = 64;

/// Writes each alternative's probability, and returns the log of the partition sum.
float softmax(const ChoiceSet& choice, const LogitFeatures& weights, std::vector<float>& chances) {
  chances.resize(choice.size());
  std::ranges::transform(choice, chances.begin(),
                         [&](const Alternative& one) { return logit(one.features, weights); });
  const float top = std::ranges::max(chances);
  float total = 0;
  for (std::size_t at = 0; at < choice.size(); ++at)
    total += chances[at] = choice[at].count * std::exp(chances[at] - top);
  for (float& chance : chances) chance /= total;
  return top + std::log(total);
}

/// The loss at some weights, and its derivatives.
struct Objective {
  double loss = 0;
  std::array<double, kCount> gradient = {};
  std::array<double, kCount* kCount> hessian = {};

  void add(std::span<const ChoiceSet> choices, const LogitFeatures& weights) {
    std::vector<float> chances;
    Array<LogitFeatures> deviations;
    for (const ChoiceSet& choice : choices) {
      const float partition = softmax(choice, weights, chances);
      LogitFeatures mean = {};
      float chosen = 0;
      for (std::size_t at = 0; at < choice.size(); ++at) {
        for (std::size_t row = 0; row < kCount; ++row) mean[row] += chances[at] * choice[at].features[row];
        chosen += choice[at].chosen;
      }
      deviations.resize(choice.size());
      for (std::size_t at = 0; at < choice.size(); ++at) {
        const Alternative& one = choice[at];
        const float root = std::sqrt(chosen * chances[at]);
        for (std::size_t row = 0; row < kCount; ++row)
          deviations[at][row] = root * (one.features[row] - mean[row]);
        if (one.chosen == 0) continue;
        loss += one.chosen * (partition - logit(one.features, weights));
        for (std::size_t row = 0; row < kCount; ++row)
          gradient[row] += one.chosen * (mean[row] - one.features[row]);
      }
      add_squares(deviations);
    }
  }

  void add_squares(std::span<const LogitFeatures> deviations) {
    std::vector<const float*> rows(deviations.size());
    std::ranges::transform(deviations, rows.begin(), [](const LogitFeatures& row) { return row.data(); });
    alignas(sizeof(LogitFeatures)) std::array<float, kCount* kCount> squares = {};
    kernels::add_outer_products(rows, rows.data(), 0, kCount, kCount, squares.data());
    std::ranges::transform(hessian, squares, hessian.begin(), std::plus());
  }
};

Objective objective_at(std::span<const ChoiceSet> choices, const LogitFeatures& weights,
                       const LogitFeatures& prior, double penalty) {
  std::vector<Objective> parts((choices.size() + kSetsPerTask - 1) / kSetsPerTask);
  parallel_blocks(choices.size(), kSetsPerTask, [&](std::size_t begin, std::size_t end) {
    parts[begin / kSetsPerTask].add(choices.subspan(begin, end - begin), weights);
  });
  Objective objective;
  for (const Objective& part : parts) {
    objective.loss += part.loss;
    std::ranges::transform(objective.gradient, part.gradient, objective.gradient.begin(), std::plus());
    std::ranges::transform(objective.hessian, part.hessian, objective.hessian.begin(), std::plus());
  }
  for (std::size_t row = 0; row < kCount; ++row) {
    const double away = weights[row] - prior[row];
    objective.loss += penalty * away * away / 2;
    objective.gradient[row] += penalty * away;
    objective.hessian[row * kCount + row] += penalty;
  }
  return objective;
}

}  // namespace

float log_partition(const ChoiceSet& choice, const LogitFeatures& weights) {
  std::vector<float> chances;
  return softmax(choice, weights, chances);
}

LogitFeatures fit_conditional_logit(std::span<const ChoiceSet> choices, const LogitFeatures& prior,
                                    double penalty) {
  constexpr int kMostTrials = 30;
  constexpr double kSmallGain = 0.05;
  LogitFeatures weights = prior;
  Objective objective = objective_at(choices, weights, prior, penalty);
  double length = 1;
  for (int trial = 0; trial < kMostTrials; ++trial) {
    std::array step = objective.gradient;
    solve_definite(objective.hessian, kCount, step);
    if (std::inner_product(step.begin(), step.end(), objective.gradient.begin(), 0.0) < kSmallGain) break;
    LogitFeatures tried = weights;
    for (std::size_t at = 0; at < kCount; ++at) tried[at] -= static_cast<float>(length * step[at]);
    if (const Objective there = objective_at(choices, tried, prior, penalty); there.loss < objective.loss) {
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
