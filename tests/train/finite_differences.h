#pragma once

#include <gtest/gtest.h>

#include <cmath>

#include "amble/matrix.h"

namespace amble {

/// Whether `descent` is the negated gradient of `loss()` in the first `columns` of `table`, to within 2%.
/// The few values at which the loss jumps, as when a sampler changes its mind, are passed over.
template <class Loss>
testing::AssertionResult descends(const Matrix& descent, Matrix& table, std::size_t columns,
                                  const Loss& loss) {
  constexpr float kStep = 0.002F;
  const double here = loss();
  double error = 0;
  double size = 0;
  std::size_t jumps = 0;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      float& value = table.row(row)[column];
      const float kept = value;
      value = kept + kStep;
      const double above = loss();
      value = kept - kStep;
      const double below = loss();
      value = kept;
      if (std::abs(above + below - 2 * here) > 0.01) {
        ++jumps;
        continue;
      }
      const double slope = (below - above) / (2 * kStep);
      error += std::pow(slope - descent.row(row)[column], 2);
      size += slope * slope;
    }
  }
  if (size > 0 && error <= 0.0004 * size && jumps * 5 <= table.rows() * columns)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the gradient has length " << std::sqrt(size) << " and is off by "
                                     << std::sqrt(error) << ", with " << jumps << " jumps";
}

}  // namespace amble
