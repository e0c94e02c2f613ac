#include <algorithm>
#include <array>
#include <cmath>

#include "base/threads.h"
#include "sampling/weighted_lists.h"
#include "train/tiles/predictor.h"

namespace amble {
namespace {

using kernels::Cells;
using kernels::kGroup;
using kernels::Quad;

constexpr float kWeightPerGroup = 11;

struct Noise {
  /// Negatives are drawn by their counts to this power.
  float power;
  /// What they weigh against the positives.
  float weight;
  /// How many groups of negatives each group of inputs is paired with, and how many groups of inputs reuse
  /// each.
  std::size_t groups;
  std::size_t reuse;
};

std::size_t groups_for(float negatives) {
  return static_cast<std::size_t>(1 + std::ceil(negatives / 2));
}

Noise plain_noise(float negatives) {
  return {0.75F, negatives, groups_for(negatives), 4};
}

// A negative pair pushes both its ends, so it weighs half. Unless the noise is close to the counts, frequent
// and rare nodes drift apart along one shared direction.
Noise mutual_noise(float negatives) {
  return {0.9F, negatives / 2, groups_for(negatives), 6};
}

// A wide window's negatives weigh more, so there are more of them to keep each one's step small.
std::size_t groups_within(const Window& window, const Noise& noise) {
  return noise.groups *
         static_cast<std::size_t>(std::max(1.0F, std::round(window.total() / kWeightPerGroup)));
}

// How many negatives are drawn for so many groups of inputs.
std::size_t pool_size(std::size_t input_groups, const Window& window, const Noise& noise) {
  return (std::max(input_groups, noise.reuse) * groups_within(window, noise) + noise.reuse - 1) /
         noise.reuse * kGroup;
}

Array<float> raised(std::span<const float> counts, float power) {
  Array<float> weights(counts.size());
  parallel_blocks(counts.size(), 1U << 13U, [&](std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end; ++at) weights[at] = std::pow(counts[at], power);
  });
  return weights;
}

// For each class and input, the summed weight of its positive pairs. Its negatives weigh Noise::weight times
// that.
class PositiveWeights {
 public:
  void reset(std::size_t classes, std::size_t groups) {
    groups_ = groups;
    weights_.assign(classes * groups, Quad{});
  }
  std::span<Quad> of(std::size_t from_class) {
    return std::span(weights_).subspan(from_class * groups_, groups_);
  }

 private:
  std::size_t groups_ = 0;
  std::vector<Quad> weights_;
};

// What all forms of negative sampling share: the negatives that go with a batch's positive tiles.
class NegativeSampler {
 public:
  NegativeSampler(std::span<const float> counts, Noise noise, std::span<const std::uint16_t> classes)
      : classes_(classes), noise_(noise), sampler_(raised(counts, noise.power), classes) {}

  /// This thread's, with nothing in it. Inlined, it would be looked up again for every tile.
  [[gnu::noinline]] PositiveWeights& empty_positives(const TileInputs& inputs) const {
    thread_local PositiveWeights positives;
    positives.reset(sampler_.class_count(), inputs.groups);
    return positives;
  }

  /// Adds the `weights` of a tile between a group of inputs and the targets from `first` on.
  [[gnu::always_inline]] void add_positives(PositiveWeights& positives, std::uint32_t group,
                                            const Cells& weights, const Targets& targets,
                                            std::size_t first) const {
    if (classes_.empty()) {
      positives.of(0)[group] += (weights[0] + weights[1]) + (weights[2] + weights[3]);
      return;
    }
    for (std::size_t row = 0; row < std::min(kGroup, targets.indices.size() - first); ++row) {
      positives.of(classes_[targets.indices[first + row]])[group] += weights[row];
    }
  }

  void add(TileBatch& batch, const TileInputs& inputs, PositiveWeights& positives, const Window& window,
           Matrix& table, Random& random) const {
    if (noise_.weight <= 0) return;
    const std::size_t groups = groups_within(window, noise_);
    for (std::size_t from_class = 0; from_class < sampler_.class_count(); ++from_class) {
      const auto wanted =
          static_cast<std::size_t>(std::ranges::count_if(positives.of(from_class), is_wanted));
      if (wanted == 0) continue;
      thread_local std::vector<std::uint32_t> drawn;
      drawn.resize(pool_size(wanted, window, noise_));
      sampler_.draw(random, from_class, drawn);
      add_tiles(batch, inputs, positives.of(from_class), batch.add_inputs(table, drawn), groups);
    }
  }

 private:
  static bool is_wanted(Quad weight) { return weight[0] + weight[1] + weight[2] + weight[3] > 0; }

  // The pool is dealt out in a cycle, so that inputs which share negatives lie far apart in a walk.
  void add_tiles(TileBatch& batch, const TileInputs& inputs, std::span<const Quad> positives,
                 const TileInputs& pool, std::size_t groups) const {
    const float share = noise_.weight / static_cast<float>(groups * kGroup);
    std::uint32_t next = 0;
    for (std::uint32_t left = 0; left < positives.size(); ++left) {
      if (!is_wanted(positives[left])) continue;
      const Quad weight = positives[left] * share;
      for (std::size_t group = 0; group < groups; ++group) {
        batch.add_tile(inputs.first_group + left, pool.first_group + next, {},
                       {{weight, weight, weight, weight}});
        if (++next == pool.groups) next = 0;
      }
    }
  }

  std::span<const std::uint16_t> classes_;
  Noise noise_;
  IndexSampler sampler_;
};

class NegativeSampling : public TargetPredictor {
 public:
  NegativeSampling(Matrix& table, std::span<const float> counts, float negatives,
                   std::span<const std::uint16_t> classes)
      : table_(table), negatives_(counts, plain_noise(negatives), classes) {}

  void predict(TileBatch& batch, const TileInputs& inputs, const Targets& targets, const Window& window,
               Random& random) const override {
    PositiveWeights& positives = negatives_.empty_positives(inputs);
    std::uint32_t right = batch.add_inputs(table_, targets.indices).first_group;
    for (std::size_t first = 0; first < targets.indices.size(); first += kGroup, ++right) {
      const std::size_t count = std::min(kGroup, targets.indices.size() - first);
      Window::Positions positions = {};
      for (std::size_t at = 0; at < count; ++at) positions[at] = targets.positions[first + at];
      window.for_each_tile(inputs, positions, count, random, [&](std::uint32_t left, const Cells& weights) {
        batch.add_tile(inputs.first_group + left, right, weights, {});
        negatives_.add_positives(positives, left, weights, targets, first);
      });
    }
    negatives_.add(batch, inputs, positives, window, table_, random);
  }

 private:
  Matrix& table_;
  NegativeSampler negatives_;
};

class MutualSampling : public TargetPredictor {
 public:
  MutualSampling(std::span<const float> counts, float negatives, std::span<const std::uint16_t> classes)
      : negatives_(counts, mutual_noise(negatives), classes) {}

  void predict(TileBatch& batch, const TileInputs& inputs, const Targets& targets, const Window& window,
               Random& random) const override {
    PositiveWeights& positives = negatives_.empty_positives(inputs);
    window.for_each_mutual_tile(
        inputs, random, [&](std::uint32_t left, std::uint32_t right, const Cells& weights) {
          batch.add_tile(inputs.first_group + left, inputs.first_group + right, weights, {});
          negatives_.add_positives(positives, left, weights, targets, right * kGroup);
          negatives_.add_positives(positives, right, weights.transposed(), targets, left * kGroup);
        });
    negatives_.add(batch, inputs, positives, window, *inputs.table, random);
  }

 private:
  NegativeSampler negatives_;
};

}  // namespace

std::unique_ptr<TargetPredictor> negative_sampling(Matrix& table, std::span<const float> counts,
                                                   float negatives, std::span<const std::uint16_t> classes) {
  return std::make_unique<NegativeSampling>(table, counts, negatives, classes);
}

std::unique_ptr<TargetPredictor> mutual_sampling(std::span<const float> counts, float negatives,
                                                 std::span<const std::uint16_t> classes) {
  return std::make_unique<MutualSampling>(counts, negatives, classes);
}

std::uint64_t negative_rows(std::size_t inputs, float negatives, const Window& window, bool mutual) {
  return pool_size((inputs + kGroup - 1) / kGroup, window,
                   mutual ? mutual_noise(negatives) : plain_noise(negatives));
}

}  // namespace amble
