#include <algorithm>
#include <array>
#include <cmath>

#include "sampling/weighted_lists.h"
#include "train/predictor.h"

namespace amble {
namespace {

using kernels::kGroup;
using kernels::Quad;

// How many groups of inputs share their negatives.
constexpr std::size_t kSharingGroups = 4;

Array<float> noise_weights(std::span<const float> counts) {
  Array<float> weights(counts.size());
  std::ranges::transform(counts, weights.begin(), [](float count) { return std::pow(count, 0.75F); });
  return weights;
}

class NegativeSampling : public Predictor {
 public:
  NegativeSampling(Matrix& table, std::span<const float> counts, float negatives,
                   std::span<const std::uint16_t> classes)
      : table_(table),
        classes_(classes),
        noise_(noise_weights(counts), classes),
        negatives_(negatives),
        negative_groups_(static_cast<std::size_t>(1 + std::ceil(negatives / 2))) {}

  void predict(TileBatch& batch, const Inputs& inputs, const Targets& targets, const Window& window,
               Random& random) const override {
    // The weight of each input's targets, class by class.
    thread_local std::vector<Quad> demand;
    const std::size_t groups = inputs.groups;
    demand.assign(noise_.class_count() * groups, Quad{});
    for (std::size_t first = 0; first < targets.indices.size(); first += kGroup) {
      const std::size_t count = std::min(kGroup, targets.indices.size() - first);
      std::array<float*, kGroup> rows = {};
      Window::Positions positions = {};
      std::array<std::size_t, kGroup> classes = {};
      for (std::size_t at = 0; at < count; ++at) {
        const std::uint32_t target = targets.indices[first + at];
        rows[at] = table_.row(target).data();
        positions[at] = targets.positions[first + at];
        if (!classes_.empty()) classes[at] = classes_[target];
      }
      const std::uint32_t right = batch.add_group({rows.data(), count});
      window.for_each_tile(inputs, positions, count, random,
                           [&](std::uint32_t left, const kernels::Cells& weights) {
                             batch.add_tile(inputs.first_group + left, right, weights, {});
                             if (classes_.empty()) {
                               demand[left] += (weights[0] + weights[1]) + (weights[2] + weights[3]);
                               return;
                             }
                             for (std::size_t at = 0; at < kGroup; ++at)
                               demand[classes[at] * groups + left] += weights[at];
                           });
    }
    if (negatives_ <= 0) return;
    for (std::size_t from_class = 0; from_class < noise_.class_count(); ++from_class) {
      add_negatives(batch, inputs, std::span(demand).subspan(from_class * groups, groups), from_class,
                    random);
    }
  }

 private:
  void add_negatives(TileBatch& batch, const Inputs& inputs, std::span<const Quad> demand,
                     std::size_t from_class, Random& random) const {
    const float share = negatives_ / static_cast<float>(negative_groups_ * kGroup);
    const auto is_wanted = [](Quad weight) { return weight[0] + weight[1] + weight[2] + weight[3] > 0; };
    if (std::ranges::none_of(demand, is_wanted)) return;
    thread_local std::vector<std::uint32_t> drawn;
    drawn.resize((demand.size() + kSharingGroups - 1) / kSharingGroups * negative_groups_ * kGroup);
    noise_.draw(random, from_class, drawn);
    const std::uint32_t* next = drawn.data();
    std::uint32_t first_right = 0;
    std::size_t shared_until = 0;
    for (std::uint32_t left = 0; left < demand.size(); ++left) {
      const Quad weight = demand[left] * share;
      if (!is_wanted(weight)) continue;
      if (left >= shared_until) {
        shared_until = left + kSharingGroups;
        first_right = batch.groups();
        for (std::size_t group = 0; group < negative_groups_; ++group) {
          std::array<float*, kGroup> rows = {};
          for (float*& row : rows) row = table_.row(*next++).data();
          batch.add_group(rows);
        }
      }
      for (std::uint32_t group = 0; group < negative_groups_; ++group) {
        batch.add_tile(inputs.first_group + left, first_right + group, {},
                       {{weight, weight, weight, weight}});
      }
    }
  }

  Matrix& table_;
  std::span<const std::uint16_t> classes_;
  IndexSampler noise_;
  float negatives_;
  std::size_t negative_groups_;
};

}  // namespace

std::unique_ptr<Predictor> negative_sampling(Matrix& table, std::span<const float> counts, float negatives,
                                             std::span<const std::uint16_t> classes) {
  return std::make_unique<NegativeSampling>(table, counts, negatives, classes);
}

}  // namespace amble
