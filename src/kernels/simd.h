#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace amble::kernels {

/// The kernels that take a `width` need rows padded with zeros to a whole number of cache lines.
inline constexpr std::size_t kLineFloats = 16;

constexpr std::size_t padded_width(std::size_t dimensions) {
  return (dimensions + kLineFloats - 1) / kLineFloats * kLineFloats;
}

inline void prefetch_row(const void* row, std::size_t width) {
  for (std::size_t column = 0; column < width; column += kLineFloats) {
    __builtin_prefetch(static_cast<const float*>(row) + column, 0, 2);
    // GCC removes a loop that only prefetches, as having no effect.
    asm volatile("");
  }
}

/// Also takes the lines from other cores' caches, which is slow between the chiplets of a large processor.
inline void prefetch_for_writing(const void* values, std::size_t count) {
  for (std::size_t at = 0; at < count; at += kLineFloats) {
    const float* line = static_cast<const float*>(values) + at;
#ifdef __x86_64__
    // Compilers emit this only when told of a processor newer than the first x86-64.
    asm("prefetchw %0" : : "m"(*line));
#else
    __builtin_prefetch(line, 1);
    asm volatile("");
#endif
  }
}

/// The instruction sets that both this build and this processor have, best first.
std::vector<std::string> simd_targets();

/// Makes the whole process use one of them. Not to be called while a kernel runs.
void force_simd_target(std::string_view name);

}  // namespace amble::kernels
