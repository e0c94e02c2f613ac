#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace amble {

/// What speaks for a link, or how much each such thing counts.
enum Clue : std::uint8_t { kCosine, kMatrixScore, kPopularity, kTwoSteps, kThreeSteps, kClueCount };
using Clues = std::array<float, kClueCount>;

inline float weighed(const Clues& clues, const Clues& weights) {
  return std::inner_product(clues.begin(), clues.end(), weights.begin(), 0.0F);
}

struct Alternative {
  Clues clues = {};
  /// For how many nodes it stands, if it is one of a sample.
  float count = 1;
};

/// The targets that a link could have had, with the one that it has in front.
using LinkChoice = std::vector<Alternative>;

/// The weights under which a softmax over each choice best foresees it (a conditional logit), by Newton's
/// method. They start from `prior` and stay near it if choices are few. A clue whose prior is 0 is not used.
Clues fit_choices(std::span<const LinkChoice> choices, const Clues& prior);

}  // namespace amble
