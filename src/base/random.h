#pragma once

#include <cstdint>
#include <string_view>

namespace amble {

/// A SplitMix64 stream. Work items derive their own streams by key, so that no result depends on which
/// thread drew what first.
class Random {
 public:
  explicit Random(std::uint64_t seed = 0) : state_(mix(seed)) {}

  /// An independent stream, which depends on the key and leaves this one as it is.
  Random stream(std::uint64_t key) const { return Random(state_ ^ mix(key + kGoldenRatio)); }
  Random stream(std::string_view name) const {
    Random result = *this;
    for (const char letter : name) result = result.stream(static_cast<unsigned char>(letter));
    return result;
  }

  std::uint64_t bits() { return mix(state_ += kGoldenRatio); }
  /// As if so many numbers had been drawn.
  void skip(std::uint64_t draws) { state_ += draws * kGoldenRatio; }
  /// Uniform in [0, bound).
  std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>((static_cast<__uint128_t>(bits()) * bound) >> 64U);
  }
  /// Uniform in [0, 1).
  float unit() { return static_cast<float>(bits() >> 40U) * 0x1p-24F; }
  double fine_unit() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }

  static constexpr std::uint64_t mix(std::uint64_t value) {
    value = (value ^ (value >> 30U)) * 0xBF58476D1CE4E5B9ULL;
    value = (value ^ (value >> 27U)) * 0x94D049BB133111EBULL;
    return value ^ (value >> 31U);
  }

 private:
  static constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15ULL;
  std::uint64_t state_;
};

}  // namespace amble
