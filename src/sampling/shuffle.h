#pragma once

#include <bit>
#include <cstdint>

#include "base/random.h"

namespace amble {

/// Position `index` of a random order of [0, count) that takes no memory: a Feistel network over the next
/// power of four, applied until its result is in range.
inline std::uint64_t shuffled(std::uint64_t index, std::uint64_t count, Random random) {
  const auto half_bits = static_cast<unsigned>(std::bit_width(count - 1) + 1) / 2;
  const std::uint64_t mask = (std::uint64_t{1} << half_bits) - 1;
  const std::uint64_t key = random.bits();
  do {
    for (std::uint64_t round = 0; round < 4; ++round) {
      const std::uint64_t low = index & mask;
      index = (low << half_bits) | ((index >> half_bits) ^ (Random::mix(key + low * 4 + round) & mask));
    }
  } while (index >= count);
  return index;
}

}  // namespace amble
