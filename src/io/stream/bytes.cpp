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

std::uint64_t block_checksum(std::string_view block) {
  return XXH3_64bits(block.data(), block.size());
}

void RunningChecksum::add(std::string_view bytes) {
  if (!rest_.empty()) {
    const std::string_view missing = bytes.substr(0, block_ - rest_.size());
    rest_ += missing;
    bytes.remove_prefix(missing.size());
    if (rest_.size() < block_) return;
    sums_.push_back(block_checksum(rest_));
  }
  const std::size_t done = sums_.size();
  const std::size_t blocks = bytes.size() / block_;
  sums_.resize(done + blocks);
  parallel_blocks(blocks, kChecksumBlock / block_, [&](std::size_t begin, std::size_t end) {
    for (std::size_t block = begin; block < end; ++block)
      sums_[done + block] = block_checksum(bytes.substr(block * block_, block_));
  });
  rest_ = bytes.substr(blocks * block_);
}

std::vector<std::uint64_t> RunningChecksum::of_blocks() && {
  if (!rest_.empty()) sums_.push_back(block_checksum(rest_));
  return std::move(sums_);
}

std::uint64_t RunningChecksum::finish() && {
  return block_checksum(bytes_of(std::move(*this).of_blocks()));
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
  constexpr std::size_t kRun = 32;
  const auto is_ascii_run = [&](std::size_t first) {
    unsigned char bits = 0;
    for (std::size_t at = first; at < first + kRun; ++at) bits |= text[at];
    return U8_IS_SINGLE(bits);
  };
  for (std::size_t position = 0; position < text.size();) {
    while (position + kRun < text.size() && is_ascii_run(position)) position += kRun;
    const std::size_t end = std::min(position + kRun, text.size());
    while (position < end) {
      UChar32 letter = 0;
      U8_NEXT(text.data(), position, text.size(), letter);  // NOLINT
      if (letter < 0) return false;
    }
  }
  return true;
}

}  // namespace amble
