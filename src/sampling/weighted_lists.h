#pragma once

#include <cstdint>
#include <span>

#include "amble/array.h"
#include "base/random.h"

namespace amble {

/// Draws from many lists of items by weight, in constant time (Walker's alias method). List i is
/// items[offsets[i], offsets[i + 1]). It borrows `offsets` and `items`, and takes 8 bytes for each weight.
///
/// Weights that count repeats need no aliases: an item that weighs three times its list's lightest is listed
/// twice more, and all entries are then equally likely.
class WeightedLists {
 public:
  WeightedLists() = default;
  /// Empty `items` are their own numbers, and empty `weights` are all equal. Otherwise each list that is not
  /// empty has a positive total.
  WeightedLists(std::span<const std::uint64_t> offsets, std::span<const std::uint32_t> items,
                std::span<const float> weights);

  static std::uint64_t bytes(std::uint64_t weights) { return weights * sizeof(Alias); }

  /// The first half of a draw, which only starts to fetch its entry.
  struct Pick {
    std::uint64_t entry;
    std::uint32_t coin;
  };

  /// The list must not be empty.
  Pick pick(std::size_t list, Random& random) const { return pick(list, random.bits()); }
  Pick pick(std::size_t list, std::uint64_t random_bits) const {
    const std::uint64_t begin = offsets_[list];
    const std::uint64_t size = offsets_[list + 1] - begin;
    const std::uint64_t repeats = repeated_.empty() ? 0 : repeat_offsets_[list + 1] - repeat_offsets_[list];
    const __uint128_t scaled = static_cast<__uint128_t>(random_bits) * (size + repeats);
    const auto place = static_cast<std::uint64_t>(scaled >> 64U);
    if (place >= size) {
      const std::uint64_t repeat = repeat_offsets_[list] + place - size;
      __builtin_prefetch(&repeated_[repeat]);
      return {kRepeat | repeat, 0};
    }
    const std::uint64_t entry = begin + place;
    if (!items_.empty()) __builtin_prefetch(&items_[entry]);
    if (!aliases_.empty()) __builtin_prefetch(&aliases_[entry]);
    // The fraction left over from choosing the entry serves as the coin.
    return {entry, static_cast<std::uint32_t>(scaled >> 32U)};
  }
  std::uint32_t resolve(Pick pick) const {
    if (pick.entry >= kRepeat) return repeated_[pick.entry - kRepeat];
    const std::uint32_t own = item(pick.entry);
    if (aliases_.empty()) return own;
    const Alias alias = aliases_[pick.entry];
    const std::uint32_t keep = pick.coin < alias.threshold ? ~0U : 0U;
    return (own & keep) | (alias.other & ~keep);
  }
  std::uint32_t draw(std::size_t list, Random& random) const { return resolve(pick(list, random)); }
  [[gnu::always_inline]] void prefetch(std::size_t list) const {
    __builtin_prefetch(&offsets_[list]);
    if (!repeated_.empty()) __builtin_prefetch(&repeat_offsets_[list]);
  }

  bool empty(std::size_t list) const { return offsets_[list] == offsets_[list + 1]; }

 private:
  struct Alias {
    std::uint32_t threshold;
    std::uint32_t other;
  };
  struct Scratch;
  /// Marks an entry of repeated_.
  static constexpr std::uint64_t kRepeat = std::uint64_t{1} << 63U;

  std::uint32_t item(std::uint64_t entry) const {
    return items_.empty() ? static_cast<std::uint32_t>(entry) : items_[entry];
  }
  bool list_repeats(std::span<const float> weights);
  void build(std::size_t list, std::span<const float> weights, Scratch& scratch);

  std::span<const std::uint64_t> offsets_;
  std::span<const std::uint32_t> items_;
  Array<Alias> aliases_;
  Array<std::uint32_t> repeat_offsets_;
  Array<std::uint32_t> repeated_;
};

/// Draws an index by its weight, from among the indices of one class.
class IndexSampler {
 public:
  /// With no `classes`, every index is in class 0. An index of weight 0 is never drawn.
  explicit IndexSampler(std::span<const float> weights, std::span<const std::uint16_t> classes = {});
  IndexSampler(const IndexSampler&) = delete;
  IndexSampler& operator=(const IndexSampler&) = delete;

  std::size_t class_count() const { return offsets_.size() - 1; }
  std::uint32_t draw(Random& random, std::size_t from_class = 0) const {
    return lists_.draw(from_class, random);
  }
  /// Many draws, whose cache misses overlap.
  void draw(Random& random, std::size_t from_class, std::span<std::uint32_t> indices) const;

 private:
  Array<std::uint64_t> offsets_;
  Array<std::uint32_t> indices_;
  WeightedLists lists_;
};

}  // namespace amble
