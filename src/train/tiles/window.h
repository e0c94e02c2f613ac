#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>
#include <vector>

#include "base/random.h"
#include "kernels/tiles.h"
#include "train/tiles/tile_batch.h"

namespace amble {

/// How much a target counts for an input, by the distance between their positions.
class Window {
 public:
  /// `by_distance[d]` is the weight at d positions apart, on either side. With t = `thinning` times the
  /// heaviest tile's weight, a tile of weight w < t is kept with probability w / t and scaled by t / w, so
  /// each pair's expected weight is exact.
  Window(std::span<const float> by_distance, float thinning);
  /// What word2vec's random window gives on average: (size - distance + 1) / size, and 0 at distance 0.
  static Window skip_gram(std::size_t size, float thinning);

  std::int64_t reach() const { return reach_; }
  /// The sum of the weights on both sides.
  float total() const { return total_; }

  /// The positions of a group of targets, in rising order.
  using Positions = std::array<std::uint32_t, kernels::kGroup>;

  /// Calls `visit(left_group, weights)` for the tiles between the inputs and the first `count` targets.
  /// Groups are counted from the inputs' first.
  template <class Visit>
  void for_each_tile(const TileInputs& inputs, Positions positions, std::size_t count, Random& random,
                     const Visit& visit) const;

  /// The same for targets that are all at one position: `visit(left_group, weights)` has one row of weights.
  template <class Visit>
  void for_each_group(const TileInputs& inputs, std::uint32_t position, Random& random,
                      const Visit& visit) const;

  /// Calls `visit(left_group, right_group, weights)` for the tiles among the inputs themselves, in which each
  /// pair's weights add up to its weight in the window.
  template <class Visit>
  void for_each_mutual_tile(const TileInputs& inputs, Random& random, const Visit& visit) const;

  /// The weights of a target for one group of inputs.
  kernels::Quad weights(std::int64_t left_group, std::int64_t position) const {
    kernels::Quad quad;
    std::memcpy(&quad, &weights_[index_of(left_group, position)], sizeof quad);
    return quad;
  }
  std::uint32_t first_group(std::int64_t position) const {
    return static_cast<std::uint32_t>(std::max<std::int64_t>(position - reach_, 0) / kGroup);
  }
  std::uint32_t end_group(const TileInputs& inputs, std::int64_t position) const {
    return std::min(static_cast<std::uint32_t>((position + reach_) / kGroup + 1), inputs.groups);
  }

 private:
  static constexpr auto kGroup = static_cast<std::int64_t>(kernels::kGroup);

  static constexpr std::uint32_t kCertain = 1U << 16U;

  void plan_thinned_groups();
  void plan_mutual_tiles(float thinning);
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
  /// The four weights from each offset on, scaled to make up for the chance of keeping them, out of kCertain.
  struct ThinnedGroup {
    kernels::Quad weights;
    std::uint32_t chance;
  };
  std::vector<ThinnedGroup> thinned_groups_;
  struct MutualTile {
    kernels::Cells weights;
    float chance;
  };
  /// By how many groups apart its sides are.
  std::vector<MutualTile> mutual_tiles_;
};

template <class Visit>
void Window::for_each_tile(const TileInputs& inputs, Positions positions, std::size_t count, Random& random,
                           const Visit& visit) const {
  const float sure = sure_weight_ * static_cast<float>(count);
  const float threshold = random.unit() * sure;
  const std::uint32_t end = end_group(inputs, positions[count - 1]);
  // Missing targets lie out of every input's reach.
  for (std::size_t row = count; row < positions.size(); ++row) positions[row] = ~0U;
  for (std::uint32_t group = first_group(positions[0]); group < end; ++group) {
    float weight = 0;
    for (const std::uint32_t position : positions) weight += group_weights_[index_of(group, position)];
    if (weight <= threshold) continue;
    const kernels::Quad importance = inputs.present(group) * std::max(1.0F, sure / weight);
    const auto row = [&](std::size_t at) { return weights(group, positions[at]) * importance; };
    visit(group, kernels::Cells{{row(0), row(1), row(2), row(3)}});
  }
}

template <class Visit>
void Window::for_each_group(const TileInputs& inputs, std::uint32_t position, Random& random,
                            const Visit& visit) const {
  // Systematic sampling by weight, which has less variance than a draw for each. The kept groups are marked
  // first, since a branch on each would often be mispredicted.
  constexpr std::uint32_t kMarks = 32;
  auto accumulated = static_cast<std::uint32_t>(random.below(kCertain));
  const std::uint32_t end = end_group(inputs, position);
  for (std::uint32_t first = first_group(position); first < end; first += kMarks) {
    const ThinnedGroup* groups = &thinned_groups_[index_of(first, position)];
    std::uint32_t kept = 0;
    for (std::uint32_t at = 0; at < std::min(kMarks, end - first); ++at) {
      accumulated = accumulated % kCertain + groups[at * kGroup].chance;
      kept |= accumulated / kCertain << at;
    }
    for (; kept != 0; kept &= kept - 1) {
      const auto at = static_cast<std::uint32_t>(std::countr_zero(kept));
      visit(first + at, groups[at * kGroup].weights * inputs.present(first + at));
    }
  }
}

template <class Visit>
void Window::for_each_mutual_tile(const TileInputs& inputs, Random& random, const Visit& visit) const {
  for (std::uint32_t apart = 0; apart < std::min<std::size_t>(mutual_tiles_.size(), inputs.groups); ++apart) {
    const auto& [weights, chance] = mutual_tiles_[apart];
    // Systematic sampling, which has less variance than a draw for each.
    const std::uint32_t last = inputs.groups - 1 - apart;
    const float stride = 1 / chance;
    const float start = random.unit();
    for (std::uint32_t taken = 0;; ++taken) {
      const auto left =
          static_cast<std::uint32_t>(std::min((start + static_cast<float>(taken)) * stride, 1e9F));
      if (left > last) break;
      if (left < last) {
        visit(left, left + apart, weights);
        continue;
      }
      kernels::Cells present = weights;
      for (std::size_t row = 0; row < kernels::kGroup; ++row)
        present[row] *= inputs.present(left) * inputs.last_present[row];
      visit(left, left + apart, present);
    }
  }
}

}  // namespace amble
