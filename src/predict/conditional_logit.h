#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace amble {

/// The features of a possible link from u to v:
///   kCosine       cos(e_u, e_v)
///   kMatrixScore  e_u M_r . e_v, in a model with relation matrices
///   kLogDegree    log(1 + the arcs of the relation that end at v)
///   kTwoSteps     log(1 + c P(a random walk from u is at v after two steps)), and the same for kThreeSteps
enum LinkFeature : std::uint8_t {
  kCosine,
  kMatrixScore,
  kLogDegree,
  kTwoSteps,
  kThreeSteps,
  kLinkFeatureCount
};
/// Their values, or a weight for each.
using LinkFeatures = std::array<float, kLinkFeatureCount>;

inline float logit(const LinkFeatures& features, const LinkFeatures& weights) {
  return std::inner_product(features.begin(), features.end(), weights.begin(), 0.0F);
}

struct Alternative {
  LinkFeatures features = {};
  /// How many nodes it stands for: the inverse of its sampling rate.
  float count = 1;
};

/// The true target of one link, and then other nodes that could have been its target.
using ChoiceSet = std::vector<Alternative>;

/// Fits a conditional logit (McFadden 1974) by Newton's method. With x_0 the features of a set's true target,
/// w minimises
///
///   sum over sets of [log sum_j count_j exp(w . x_j) - w . x_0]  +  |w - prior|^2 / 2,
///
/// so it stays near `prior` if there are few sets. A feature whose prior is 0 is not used.
LinkFeatures fit_conditional_logit(std::span<const ChoiceSet> choices, const LinkFeatures& prior);

}  // namespace amble
