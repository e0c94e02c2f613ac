#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace amble {

/// Numbers keys from 0 as they first appear. Whether a key is new is a toss-up, so nothing branches on it.
class Numbering {
 public:
  /// Empties it, for at most this many distinct keys.
  void reset(std::size_t most) {
    slots_.assign(std::bit_ceil(2 * most + 2), 0);
    shift_ = static_cast<unsigned>(std::countl_zero(slots_.size() - 1));
    if (keys_.size() <= most) keys_.resize(most + 1);
    size_ = 0;
  }

  std::uint32_t number(std::uint64_t key) {
    std::size_t slot = key * 0x9E3779B97F4A7C15ULL >> shift_;
    // With the key itself in place 0, a free slot ends the search just as its own slot does.
    for (keys_[0] = key; keys_[slots_[slot]] != key;) slot = (slot + 1) & (slots_.size() - 1);
    const std::uint32_t is_new = slots_[slot] == 0 ? 1 : 0;
    size_ += is_new;
    const std::uint32_t place = slots_[slot] += size_ & (0U - is_new);
    keys_[place] = key;
    return place - 1;
  }

  std::size_t size() const { return size_; }
  /// In the order of their numbers.
  std::span<const std::uint64_t> keys() const { return std::span(keys_).subspan(1, size_); }

 private:
  std::vector<std::uint32_t> slots_;
  std::vector<std::uint64_t> keys_;
  unsigned shift_ = 0;
  std::uint32_t size_ = 0;
};

}  // namespace amble
