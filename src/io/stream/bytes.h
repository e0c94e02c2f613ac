#pragma once

#include <bit>
#include <cstdint>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace amble {

static_assert(std::endian::native == std::endian::little, "amble's binary files are little-endian");

template <std::ranges::contiguous_range Values>
std::string_view bytes_of(const Values& values) {
  return {reinterpret_cast<const char*>(std::ranges::data(values)), std::span(values).size_bytes()};
}

template <std::ranges::contiguous_range Values>
std::span<char> writable_bytes_of(Values&& values) {
  return {reinterpret_cast<char*>(std::ranges::data(values)), std::span(values).size_bytes()};
}

/// XXH3 of the XXH3s of each kChecksumBlock bytes, so that threads can share the work.
std::uint64_t checksum(std::string_view bytes);

inline constexpr std::size_t kChecksumBlock = std::size_t{1} << 20U;

/// The XXH3 of a single block.
std::uint64_t block_checksum(std::string_view block);

/// checksum() of bytes that come in pieces.
class RunningChecksum {
 public:
  explicit RunningChecksum(std::size_t block = kChecksumBlock) : block_(block) {}

  void add(std::string_view bytes);
  std::uint64_t finish() &&;
  /// In place of finish(): the block_checksum() of each block.
  std::vector<std::uint64_t> of_blocks() &&;

 private:
  std::size_t block_;
  std::vector<std::uint64_t> sums_;
  /// The start of the next block.
  std::string rest_;
};

/// For a few bytes.
std::uint64_t keyed_hash(std::string_view bytes, std::uint64_t key);

bool all_finite(std::span<const float> values);

/// The index of the first value that is not finite, or values.size().
std::size_t find_not_finite(std::span<const float> values);

bool is_utf8(std::string_view text);

}  // namespace amble
