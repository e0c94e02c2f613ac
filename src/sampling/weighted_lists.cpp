#include "sampling/weighted_lists.h"

#include <algorithm>
#include <atomic>
#include <limits>
#include <numeric>

#include "base/threads.h"

namespace amble {
namespace {

constexpr std::size_t kListsPerTask = 4096;
constexpr std::uint64_t kMostRepeats = std::numeric_limits<std::uint32_t>::max();

/// Calls `visit(entry, repeats)` for the weights above the lightest, unless one is no whole multiple of it.
bool for_each_repeat(std::span<const float> weights, const auto& visit) {
  if (weights.empty()) return true;
  const double lightest = std::ranges::min(weights);
  if (lightest <= 0) return false;
  for (std::size_t entry = 0; entry < weights.size(); ++entry) {
    if (weights[entry] == lightest) continue;
    const auto times = static_cast<std::uint32_t>(std::min<double>(weights[entry] / lightest, kMostRepeats));
    if (times * lightest != weights[entry]) return false;
    visit(entry, times - 1);
  }
  return true;
}

}  // namespace

// The entries whose columns of the table are still open, with what is left of their weights. A full column
// is 1.
struct WeightedLists::Scratch {
  struct Open {
    std::uint64_t entry;
    double share;
  };
  std::vector<Open> light;
  std::vector<Open> heavy;

  // Fills light columns from heavy ones, until one kind runs out.
  void pair_off(WeightedLists& lists) {
    while (!light.empty() && !heavy.empty()) {
      const Open filled = light.back();
      Open& donor = heavy.back();
      light.pop_back();
      lists.aliases_[filled.entry] = {static_cast<std::uint32_t>(filled.share * 0x1p32),
                                      lists.item(donor.entry)};
      donor.share = (donor.share - 1) + filled.share;
      if (donor.share < 1) {
        light.push_back(donor);
        heavy.pop_back();
      }
    }
  }
};

WeightedLists::WeightedLists(std::span<const std::uint64_t> offsets, std::span<const std::uint32_t> items,
                             std::span<const float> weights)
    : offsets_(offsets), items_(items) {
  if (weights.empty() || list_repeats(weights)) return;
  aliases_.resize(weights.size());
  parallel_blocks(offsets.size() - 1, kListsPerTask, [&](std::size_t begin, std::size_t end) {
    Scratch scratch;
    for (std::size_t list = begin; list < end; ++list) {
      build(list, weights.subspan(offsets[list], offsets[list + 1] - offsets[list]), scratch);
    }
  });
}

/// False unless the weights are counts, with few enough repeats to take less room than aliases.
bool WeightedLists::list_repeats(std::span<const float> weights) {
  const std::size_t lists = offsets_.size() - 1;
  const auto weights_of = [&](std::size_t list) {
    return weights.subspan(offsets_[list], offsets_[list + 1] - offsets_[list]);
  };
  if (lists >= weights.size()) return false;
  const std::uint64_t most = std::min<std::uint64_t>(weights.size(), kMostRepeats);
  Array<std::uint32_t> starts(lists + 1);
  std::atomic<std::uint64_t> total = 0;
  parallel_blocks(lists, kListsPerTask, [&](std::size_t begin, std::size_t end) {
    std::uint64_t sum = 0;
    for (std::size_t list = begin; list < end && total + sum <= most; ++list) {
      const std::uint64_t before = sum;
      if (!for_each_repeat(weights_of(list), [&](std::size_t, std::uint32_t repeats) { sum += repeats; }))
        sum += most + 1;
      starts[list + 1] = static_cast<std::uint32_t>(sum - before);
    }
    total += sum;
  });
  if (total == 0 || total > most) return total == 0;
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  repeated_.resize(total);
  parallel_blocks(lists, kListsPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t list = begin; list < end; ++list) {
      if (starts[list] == starts[list + 1]) continue;
      std::uint32_t* next = &repeated_[starts[list]];
      for_each_repeat(weights_of(list), [&](std::size_t entry, std::uint32_t repeats) {
        next = std::fill_n(next, repeats, item(offsets_[list] + entry));
      });
    }
  });
  repeat_offsets_ = std::move(starts);
  return true;
}

// A long list is first paired off in parts. Each takes stretches from all over it, so that it has about its
// share of the weight, and leaves little to be done afterwards.
void WeightedLists::build(std::size_t list, std::span<const float> weights, Scratch& scratch) {
  constexpr std::size_t kStretch = 16;
  constexpr std::size_t kFewestInPart = 8192;
  constexpr std::size_t kMostParts = 128;
  const double scale =
      static_cast<double>(weights.size()) / std::accumulate(weights.begin(), weights.end(), 0.0);
  const std::size_t parts = std::clamp<std::size_t>(weights.size() / kFewestInPart, 1, kMostParts);
  const auto pair_part = [&](std::size_t part, Scratch& open) {
    for (std::size_t first = part * kStretch; first < weights.size(); first += parts * kStretch) {
      for (std::size_t at = first; at < std::min(first + kStretch, weights.size()); ++at) {
        const Scratch::Open column = {offsets_[list] + at, weights[at] * scale};
        aliases_[column.entry] = {0, item(column.entry)};
        (column.share < 1 ? open.light : open.heavy).push_back(column);
      }
    }
    open.pair_off(*this);
  };
  scratch.light.clear();
  scratch.heavy.clear();
  if (parts == 1) return pair_part(0, scratch);
  std::vector<Scratch> left(parts);
  parallel_for(parts, [&](std::size_t part) {
    Scratch open;
    pair_part(part, open);
    // A copy, which has no room to spare.
    left[part] = open;
  });
  for (const auto& [light, heavy] : left) {
    scratch.light.insert(scratch.light.end(), light.begin(), light.end());
    scratch.heavy.insert(scratch.heavy.end(), heavy.begin(), heavy.end());
  }
  scratch.pair_off(*this);
}

IndexSampler::IndexSampler(std::span<const float> weights, std::span<const std::uint16_t> classes)
    : offsets_((classes.empty() ? 0 : std::ranges::max(classes)) + 2U) {
  if (classes.empty()) {
    offsets_[1] = weights.size();
    lists_ = WeightedLists(offsets_, {}, weights);
    return;
  }
  for (std::size_t index = 0; index < weights.size(); ++index) {
    if (weights[index] > 0) ++offsets_[classes[index] + 1];
  }
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
  indices_.resize(offsets_.back());
  Array<float> ordered(indices_.size());
  Array<std::uint64_t> next = offsets_;
  for (std::uint32_t index = 0; index < weights.size(); ++index) {
    if (weights[index] <= 0) continue;
    const std::uint64_t place = next[classes[index]]++;
    indices_[place] = index;
    ordered[place] = weights[index];
  }
  lists_ = WeightedLists(offsets_, indices_, ordered);
}

void IndexSampler::draw(Random& random, std::size_t from_class, std::span<std::uint32_t> indices) const {
  Random scout = random;
  for (std::size_t left = indices.size(); left > 0; --left) lists_.pick(from_class, scout);
  for (std::uint32_t& index : indices) index = lists_.draw(from_class, random);
}

}  // namespace amble
