#include "spectral/low_pass.h"

#include <cmath>
#include <utility>

#include "kernels/dense.h"

namespace amble {

LowPass LowPass::with_gain(double highest_damped, double log_gain) {
  const double gain_in_step = std::acosh((3 - highest_damped) / (1 + highest_damped));
  return {static_cast<float>(highest_damped), static_cast<int>(std::lround(log_gain / gain_in_step))};
}

double chance_eigenvalue(double degree) {
  return degree > 2 ? (1 + 2 * std::sqrt(degree - 1)) / (degree + 1) : 1;
}

void LowPass::apply(const SparseMatrix& links, Bfloat16Matrix& matrix, const Control& control) const {
  matrix.change_rows([&](std::size_t node, std::span<float> row) {
    const float square = kernels::dot(row.data(), row.data(), row.size());
    const float factor = square > 1e-30F ? 1 / std::sqrt(square * links.values(node).back()) : 0;
    for (float& value : row) value *= factor;
  });
  // x -> slope * x + shift takes the damped eigenvalues to [-1, 1].
  const float slope = 2 / (1 + highest_damped);
  const float shift = slope - 1;
  Bfloat16Matrix before(matrix.rows(), matrix.columns());
  for (int step = 0; step < steps; ++step) {
    const float twice = step == 0 ? 1 : 2;
    links.multiply(matrix, control, [&](std::size_t first, std::span<float> rows) {
      kernels::blend_bfloat16(twice * slope, matrix.row(first), twice * shift, rows);
      if (step > 0) kernels::blend_bfloat16(1, before.row(first), -1, rows);
      before.write(first, rows);
    });
    std::swap(matrix, before);
  }
}

}  // namespace amble
