#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <map>

namespace amble {

/// Pearson's test of `draw()` against exact odds, which need not sum to 1. A right sampler fails it once in a
/// million seeds. Outcomes too rare to test alone are pooled, and one with no odds may not occur at all.
template <class Outcome, class Draw>
testing::AssertionResult follows(const std::map<Outcome, double>& odds, const Draw& draw, int draws = 20000) {
  std::map<Outcome, double> seen;
  for (int index = 0; index < draws; ++index) {
    const Outcome outcome = draw();
    if (!odds.contains(outcome) || odds.at(outcome) == 0) {
      return testing::AssertionFailure() << "drew the impossible " << testing::PrintToString(outcome);
    }
    ++seen[outcome];
  }
  double total = 0;
  for (const auto& entry : odds) total += entry.second;
  double statistic = 0;
  double cells = 0;
  double rare_expected = 0;
  double rare_seen = 0;
  for (const auto& [outcome, odd] : odds) {
    const double expected = odd / total * draws;
    if (expected < 5) {
      rare_expected += expected;
      rare_seen += seen[outcome];
    } else {
      statistic += std::pow(seen[outcome] - expected, 2) / expected;
      ++cells;
    }
  }
  statistic += std::pow(rare_seen - rare_expected, 2) / std::max(rare_expected, 1.0);
  // Wilson and Hilferty's approximation of the quantile.
  const double spread = 2 / (9 * cells);
  const double limit = cells * std::pow(1 - spread + 4.75 * std::sqrt(spread), 3);
  if (statistic <= limit) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "chi-square is " << statistic << ", above " << limit;
}

}  // namespace amble
