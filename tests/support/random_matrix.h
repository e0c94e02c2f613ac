#pragma once

#include "amble/matrix.h"
#include "base/random.h"
#include "kernels/simd.h"

namespace amble {

/// Values in (-spread, spread), in rows padded with zeros.
inline Matrix random_matrix(std::size_t rows, std::size_t dimensions, std::uint64_t seed, float spread = 1) {
  Random random(seed);
  Matrix matrix(rows, kernels::padded_width(dimensions));
  for (std::size_t row = 0; row < rows; ++row) {
    for (float& value : matrix.row(row).first(dimensions)) value = (2 * random.unit() - 1) * spread;
  }
  return matrix;
}

}  // namespace amble
