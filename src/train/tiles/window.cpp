#include "train/tiles/window.h"

#include <cmath>
#include <numeric>

namespace amble {

Window::Window(std::span<const float> by_distance, float thinning) : reach_(std::ssize(by_distance) - 1) {
  weights_.assign(kGroup, 0);
  weights_.insert(weights_.end(), by_distance.rbegin(), by_distance.rend());
  weights_.insert(weights_.end(), by_distance.begin() + 1, by_distance.end());
  weights_.insert(weights_.end(), kGroup, 0);
  total_ = std::accumulate(weights_.begin(), weights_.end(), 0.0F);
  for (auto first = weights_.begin(); weights_.end() - first >= kGroup; ++first) {
    group_weights_.push_back(std::accumulate(first, first + kGroup, 0.0F));
  }
  sure_weight_ = thinning * std::ranges::max(group_weights_);
  plan_thinned_groups();
  plan_mutual_tiles(thinning);
}

void Window::plan_thinned_groups() {
  for (std::size_t offset = 0; offset < group_weights_.size(); ++offset) {
    ThinnedGroup& group = thinned_groups_.emplace_back();
    const float weight = group_weights_[offset];
    if (weight == 0) continue;
    const float chance = std::ceil(weight / std::max(weight, sure_weight_) * kCertain);
    std::memcpy(&group.weights, &weights_[offset], sizeof group.weights);
    group.weights *= kCertain / chance;
    group.chance = static_cast<std::uint32_t>(chance);
  }
}

void Window::plan_mutual_tiles(float thinning) {
  float heaviest = 0;
  for (std::int64_t apart = 0; (apart - 1) * kGroup < reach_; ++apart) {
    MutualTile tile = {};
    kernels::Quad sum = {};
    for (std::int64_t row = 0; row < kGroup; ++row) {
      // Within one group, each pair has two cells.
      sum += tile.weights[row] = weights(0, apart * kGroup + row) * (apart == 0 ? 0.5F : 1);
    }
    tile.chance = sum[0] + sum[1] + sum[2] + sum[3];
    heaviest = std::max(heaviest, tile.chance);
    mutual_tiles_.push_back(tile);
  }
  for (auto& [weights, chance] : mutual_tiles_) {
    chance = chance >= thinning * heaviest ? 1 : chance / (thinning * heaviest);
    for (kernels::Quad& row : weights) row /= chance;
  }
}

Window Window::skip_gram(std::size_t size, float thinning) {
  std::vector<float> by_distance(size + 1);
  for (std::size_t distance = 1; distance <= size; ++distance) {
    by_distance[distance] = static_cast<float>(size - distance + 1) / static_cast<float>(size);
  }
  return {by_distance, thinning};
}

}  // namespace amble
