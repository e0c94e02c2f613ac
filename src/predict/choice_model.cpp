#include "predict/choice_model.h"

#include <algorithm>
#include <cmath>

#include "linalg/solve.h"

namespace amble {
namespace {

constexpr std::size_t kCount = kClueCount;

/// The penalised loss at some weights, and its derivatives.
struct Slope {
  double loss = 0;
  std::array<double, kCount> gradient = {};
  std::array<double, kCount* kCount> curvature = {};

  void add(const LinkChoice& choice, const Clues& weights) {
    std::vector<float> odds(choice.size());
    std::ranges::transform(choice, odds.begin(),
                           [&](const Alternative& one) { return weighed(one.clues, weights); });
    const float top = std::ranges::max(odds);
    loss += top - odds[0];
    double total = 0;
    for (std::size_t at = 0; at < odds.size(); ++at)
      total += odds[at] = choice[at].count * std::exp(odds[at] - top);
    loss += std::log(total);
    std::array<double, kCount> mean = {};
    for (std::size_t at = 0; at < odds.size(); ++at) {
      const Clues& clues = choice[at].clues;
      const double chance = odds[at] / total;
      for (std::size_t row = 0; row < kCount; ++row) {
        mean[row] += chance * clues[row];
        for (std::size_t column = 0; column < kCount; ++column) {
          curvature[row * kCount + column] += chance * clues[row] * clues[column];
        }
      }
    }
    for (std::size_t row = 0; row < kCount; ++row) {
      gradient[row] += mean[row] - choice[0].clues[row];
      for (std::size_t column = 0; column < kCount; ++column)
        curvature[row * kCount + column] -= mean[row] * mean[column];
    }
  }
};

Slope slope_at(std::span<const LinkChoice> choices, const Clues& weights, const Clues& prior) {
  Slope slope;
  for (const LinkChoice& choice : choices) slope.add(choice, weights);
  for (std::size_t row = 0; row < kCount; ++row) {
    const double away = weights[row] - prior[row];
    slope.loss += away * away / 2;
    slope.gradient[row] = prior[row] == 0 ? 0 : slope.gradient[row] + away;
    for (std::size_t column = 0; column < kCount; ++column) {
      if (prior[row] == 0 || prior[column] == 0) slope.curvature[row * kCount + column] = 0;
    }
    slope.curvature[row * kCount + row] += 1;
  }
  return slope;
}

}  // namespace

Clues fit_choices(std::span<const LinkChoice> choices, const Clues& prior) {
  constexpr int kMostTrials = 30;
  constexpr double kSmallGain = 0.05;
  Clues weights = prior;
  Slope slope = slope_at(choices, weights, prior);
  double length = 1;
  for (int trial = 0; trial < kMostTrials; ++trial) {
    std::array step = slope.gradient;
    solve_definite(slope.curvature, kCount, step);
    if (std::inner_product(step.begin(), step.end(), slope.gradient.begin(), 0.0) < kSmallGain) break;
    Clues tried = weights;
    for (std::size_t at = 0; at < kCount; ++at) tried[at] -= static_cast<float>(length * step[at]);
    if (const Slope there = slope_at(choices, tried, prior); there.loss < slope.loss) {
      weights = tried;
      slope = there;
      length = 1;
    } else {
      length /= 3;
    }
  }
  return weights;
}

}  // namespace amble
