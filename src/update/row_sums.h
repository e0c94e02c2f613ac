#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "amble/matrix.h"
#include "kernels/dense.h"

namespace amble {

/// Over the length of the shorter.
inline void add_scaled(std::span<const float> from, float factor, std::span<float> to) {
  kernels::add_scaled(from.data(), factor, std::min(from.size(), to.size()), to.data());
}

/// Subtracts the mean row, and returns it.
inline std::vector<float> centre(Matrix& matrix) {
  std::vector<float> mean(matrix.columns());
  for (std::size_t row = 0; row < matrix.rows(); ++row)
    add_scaled(matrix.row(row), 1.0F / static_cast<float>(matrix.rows()), mean);
  for (std::size_t row = 0; row < matrix.rows(); ++row) add_scaled(mean, -1, matrix.row(row));
  return mean;
}

}  // namespace amble
