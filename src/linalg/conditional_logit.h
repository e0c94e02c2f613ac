#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "kernels/dense.h"

namespace amble {

inline constexpr std::size_t kMostLogitFeatures = kernels::kLineFloats;
/// The values of an alternative's features, or a weight for each. Those that a model lacks are 0.
using LogitFeatures = std::array<float, kMostLogitFeatures>;

inline float logit(const LogitFeatures& features, const LogitFeatures& weights) {
  return kernels::dot(features.data(), weights.data(), features.size());
}

struct Alternative {
  LogitFeatures features = {};
  /// How often it was chosen.
  float chosen = 0;
  /// How many alternatives it stands for: the inverse of its sampling rate.
  float count = 1;
};

using ChoiceSet = std::vector<Alternative>;

/// log sum_j count_j exp(w . x_j)
float log_partition(const ChoiceSet& choice, const LogitFeatures& weights);

/// Fits a conditional logit (McFadden 1974) by Newton's method. w minimises
///
///   sum over sets and j of chosen_j [log_partition - w . x_j]  +  penalty |w - prior|^2 / 2,
///
/// so it stays near `prior` if there are few sets. For use inside with_threads().
LogitFeatures fit_conditional_logit(std::span<const ChoiceSet> choices, const LogitFeatures& prior,
                                    double penalty = 1);

}  // namespace amble
