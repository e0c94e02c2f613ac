#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

#include "base/random.h"
#include "kernels/tiles.h"
#include "train/tile_batch.h"

namespace amble {

/// How much a target counts for an input, by the distance between their positions.
class Window {
 public:
  /// `by_distance[d]` is the weight at d positions apart, on either side. Tiles lighter than `thinning` times
  /// the heaviest are left out at random and weigh more when kept, so each pair's expected weight is exact.
  Window(std::span<const float> by_distance, float thinning);
  /// What word2vec's random window gives on average: (size - distance + 1) / size, and 0 at distance 0.
  static Window skip_gram(std::size_t size, float thinning);

  std::int64_t reach() const { return reach_; }
  /// The sum of the weights on both sides.
  float total() const { return total_; }

  /// Calls `visit(left_group, weights)` for the tiles between the batch's inputs and a group of targets at
  /// these positions, which are in rising order.
  template <class Visit>
  void for_each_tile(const TileBatch& batch, std::span<const std::uint32_t> positions, Random& random,
                     const Visit& visit) const;

  /// The weights of a target for one group of inputs, and 0 for those past the end.
  kernels::Quad weights(const TileBatch& batch, std::int64_t left_group, std::int64_t position) const {
    kernels::Quad quad;
    std::memcpy(&quad, &weights_[index_of(left_group, position)], sizeof quad);
    if (const std::int64_t valid = batch.input_count() - left_group * kGroup; valid < kGroup) [[unlikely]] {
      for (std::int64_t at = valid; at < kGroup; ++at) quad[at] = 0;
    }
    return quad;
  }
  std::uint32_t first_group(std::int64_t position) const {
    return static_cast<std::uint32_t>(std::max<std::int64_t>(position - reach_, 0) / kGroup);
  }
  std::uint32_t end_group(const TileBatch& batch, std::int64_t position) const {
    return std::min(static_cast<std::uint32_t>((position + reach_) / kGroup + 1), batch.left_groups());
  }

 private:
  static constexpr auto kGroup = static_cast<std::int64_t>(kernels::kGroup);

  std::size_t index_of(std::int64_t left_group, std::int64_t position) const {
    const std::int64_t margin = reach_ + kGroup;
    return static_cast<std::size_t>(std::clamp(left_group * kGroup - position, -margin, reach_ + 1) + margin);
  }

  std::int64_t reach_;
  float total_ = 0;
  /// The weight of one target's row in a tile that is always kept.
  float sure_weight_ = 0;
  /// By the offset of an input from the target, with a group of zeros at each end.
  std::vector<float> weights_;
  /// The sums of four weights from each offset on.
  std::vector<float> group_weights_;
};

template <class Visit>
void Window::for_each_tile(const TileBatch& batch, std::span<const std::uint32_t> positions, Random& random,
                           const Visit& visit) const {
  const float sure = sure_weight_ * static_cast<float>(positions.size());
  const float bar = random.unit() * sure;
  const std::uint32_t end = end_group(batch, positions.back());
  for (std::uint32_t group = first_group(positions.front()); group < end; ++group) {
    float weight = 0;
    for (const std::uint32_t position : positions) weight += group_weights_[index_of(group, position)];
    if (weight <= bar) continue;
    const float boost = std::max(1.0F, sure / weight);
    kernels::Cells cells = {};
    for (std::size_t row = 0; row < positions.size(); ++row) {
      cells[row] = weights(batch, group, positions[row]) * boost;
    }
    visit(group, cells);
  }
}

}  // namespace amble
