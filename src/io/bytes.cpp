#include "io/bytes.h"

#include <unicode/utf8.h>
#include <xxhash.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <vector>

#include "base/threads.h"

namespace amble {

std::uint64_t checksum(std::string_view bytes) {
  std::vector<std::uint64_t> sums((bytes.size() + kChecksumBlock - 1) / kChecksumBlock);
  parallel_blocks(bytes.size(), kChecksumBlock, [&](std::size_t begin, std::size_t end) {
    sums[begin / kChecksumBlock] = XXH3_64bits(bytes.data() + begin, end - begin);
  });
  return XXH3_64bits(sums.data(), bytes_of(sums).size());
}

std::size_t find_not_finite(std::span<const float> values) {
  constexpr std::uint32_t kExponent = 0x7F800000;
  std::atomic<bool> found = false;
  parallel_blocks(values.size(), kChecksumBlock, [&](std::size_t begin, std::size_t end) {
    std::uint32_t any = 0;  // Without an early exit the loop vectorises.
    for (const float value : values.subspan(begin, end - begin)) {
      any |= static_cast<std::uint32_t>((std::bit_cast<std::uint32_t>(value) & kExponent) == kExponent);
    }
    if (any != 0) found = true;
  });
  if (!found) return values.size();
  return static_cast<std::size_t>(
      std::ranges::find_if(values, [](float value) { return !std::isfinite(value); }) - values.begin());
}

bool is_utf8(std::string_view text) {
  for (std::size_t position = 0; position < text.size();) {
    UChar32 letter = 0;
    U8_NEXT(text.data(), position, text.size(), letter);  // NOLINT
    if (letter < 0) return false;
  }
  return true;
}

}  // namespace amble
