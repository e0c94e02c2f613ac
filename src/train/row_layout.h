#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "kernels/half.h"
#include "kernels/simd.h"

namespace amble {

using kernels::Precision;

/// Which columns of a table this process holds, and how. A table of half precision is a Matrix with two
/// 16-bit numbers in each float's place.
struct RowLayout {
  std::size_t dimensions = 0;
  /// The columns held are [first, first + count).
  std::size_t first = 0;
  std::size_t count = dimensions;
  Precision precision = Precision::kFull;

  /// The floats of a row as the kernels see it: its columns, then zeros.
  std::size_t width() const { return kernels::padded_width(std::max<std::size_t>(count, 1)); }
  /// The columns of the Matrix.
  std::size_t stored_width() const { return precision == Precision::kHalf ? width() / 2 : width(); }

  /// `values` has width() floats.
  void read(std::span<const float> stored, std::span<float> values) const {
    if (precision == Precision::kHalf) return kernels::widen(stored.data(), width(), values.data());
    std::ranges::copy(stored, values.begin());
  }
  /// Rounds to the nearest number that can be stored.
  void write(std::span<const float> values, std::span<float> stored) const {
    if (precision == Precision::kHalf) return kernels::narrow(values.data(), width(), stored.data());
    std::ranges::copy(values, stored.begin());
  }
};

}  // namespace amble
