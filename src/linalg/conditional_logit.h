#pragma once

#include <array>
#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

namespace amble {

inline constexpr std::size_t kMostLogitFeatures = 6;
/// The values of an alternative's features, or a weight for each. Those that a model lacks are 0.
using LogitFeatures = std::array<float, kMostLogitFeatures>;

inline float logit(const LogitFeatures& features, const LogitFeatures& weights) {
  return std::inner_product(features.begin(), features.end(), weights.begin(), 0.0F);
}

struct Alternative {
  LogitFeatures features = {};
  /// How many alternatives it stands for: the inverse of its sampling rate.
  float count = 1;
};

/// What was chosen, and then what else could have been.
using ChoiceSet = std::vector<Alternative>;

/// Fits a conditional logit (McFadden 1974) by Newton's method. With x_0 the features of a set's choice,
/// w minimises
///
///   sum over sets of [log sum_j count_j exp(w . x_j) - w . x_0]  +  |w - prior|^2 / 2,
///
/// so it stays near `prior` if there are few sets. A feature whose prior is 0 is not used.
LogitFeatures fit_conditional_logit(std::span<const ChoiceSet> choices, const LogitFeatures& prior);

}  // namespace amble
