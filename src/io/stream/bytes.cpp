#include "io/stream/bytes.h"

#include <unicode/utf8.h>
#include <xxhash.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <vector>

#include "base/threads.h"

namespace amble {

std::uint64_t checksum(std::string_view bytes) {
  RunningChecksum sum;
  sum.add(bytes);
  return std::move(sum).finish();
}

void RunningChecksum::add(std::string_view bytes) {
  if (!rest_.empty()) {
    const std::string_view missing = bytes.substr(0, kChecksumBlock - rest_.size());
    rest_ += missing;
    bytes.remove_prefix(missing.size());
    if (rest_.size() < kChecksumBlock) return;
    sums_.push_back(XXH3_64bits(rest_.data(), rest_.size()));
  }
  const std::size_t done = sums_.size();
  const std::size_t blocks = bytes.size() / kChecksumBlock;
  sums_.resize(done + blocks);
  parallel_for(blocks, [&](std::size_t block) {
    sums_[done + block] = XXH3_64bits(bytes.data() + block * kChecksumBlock, kChecksumBlock);
  });
  rest_ = bytes.substr(blocks * kChecksumBlock);
}

std::uint64_t RunningChecksum::finish() && {
  if (!rest_.empty()) sums_.push_back(XXH3_64bits(rest_.data(), rest_.size()));
  return XXH3_64bits(sums_.data(), bytes_of(sums_).size());
}

std::uint64_t keyed_hash(std::string_view bytes, std::uint64_t key) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), key);
}

bool all_finite(std::span<const float> values) {
  constexpr std::uint32_t kExponent = 0x7F800000;
  std::uint32_t any = 0;  // Without an early exit the loop vectorises.
  for (const float value : values)
    any |= static_cast<std::uint32_t>((std::bit_cast<std::uint32_t>(value) & kExponent) == kExponent);
  return any == 0;
}

std::size_t find_not_finite(std::span<const float> values) {
  std::atomic<bool> found = false;
  parallel_blocks(values.size(), kChecksumBlock, [&](std::size_t begin, std::size_t end) {
    if (!all_finite(values.subspan(begin, end - begin))) found = true;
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
