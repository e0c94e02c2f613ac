#include "spectral/rank_bumps.h"

#include <algorithm>
#include <cmath>

#include "linalg/normalise.h"

namespace amble {
namespace {

// Ranks are then right to 0.1%, and a look-up stays in cache.
constexpr std::size_t kMostQuantiles = 1024;
// A bump's standard deviation, as a share of the distance to the next: each rank lies on about three.
constexpr float kBumpWidth = 0.7F;

}  // namespace

RankBumps::RankBumps(std::vector<float> values) : quantiles_(std::min(values.size(), kMostQuantiles)) {
  std::ranges::sort(values);
  for (std::size_t at = 0; at < quantiles_.size(); ++at)
    quantiles_[at] = values[(2 * at + 1) * values.size() / (2 * quantiles_.size())];
}

float RankBumps::rank(float value) const {
  const auto [first, last] = std::ranges::equal_range(quantiles_, value);
  const auto twice_rank = static_cast<float>((first - quantiles_.begin()) + (last - quantiles_.begin()));
  return twice_rank / static_cast<float>(2 * quantiles_.size());
}

void RankBumps::encode(float value, std::span<float> bumps) const {
  const float place = rank(value) * static_cast<float>(bumps.size());
  for (std::size_t bump = 0; bump < bumps.size(); ++bump) {
    const float distance = (place - 0.5F - static_cast<float>(bump)) / kBumpWidth;
    bumps[bump] = std::exp(-distance * distance / 2);
  }
  normalise(bumps);
}

}  // namespace amble
