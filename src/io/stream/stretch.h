#pragma once

#include <algorithm>
#include <cstdint>

namespace amble {

/// The bytes [begin, end) of one file, or of several that are laid end to end.
struct ByteStretch {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  bool holds(std::uint64_t byte) const { return begin <= byte && byte < end; }
  /// Whether it has any of the first so many bytes.
  bool reaches_into(std::uint64_t bytes) const { return begin < std::min(end, bytes); }
  /// What is left after so many bytes, counted from there.
  ByteStretch after(std::uint64_t bytes) const {
    return {begin - std::min(begin, bytes), end - std::min(end, bytes)};
  }
};

}  // namespace amble
