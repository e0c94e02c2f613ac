#include "eval/rough_hessian.h"

#include <algorithm>

#include "amble/matrix.h"
#include "kernels/dense.h"
#include "linalg/solve.h"

namespace amble {
namespace {

// With so many rows for each column, the sample's eigenvalues are within a factor of two of the truth.
constexpr std::size_t kRowsPerColumn = 12;
constexpr std::size_t kRowsAtOnce = 48;

}  // namespace

RoughHessian::RoughHessian(std::span<const float* const> rows, std::size_t depth,
                           absl::FunctionRef<float(std::size_t)> curvature)
    : matrix_(depth * depth) {
  double total = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) total += curvature(row);
  const auto stride = static_cast<float>(total / static_cast<double>(kRowsPerColumn * depth));

  Matrix sums(depth, kernels::padded_width(depth));
  Matrix weighted(kRowsAtOnce, sums.columns());
  std::vector<const float*> lefts;
  std::vector<const float*> rights;
  const auto add_batch = [&] {
    kernels::add_outer_products(lefts, rights.data(), 0, depth, sums.columns(), sums.data());
    lefts.clear();
    rights.clear();
  };
  // A row that is heavier than the stride stands for itself, and of the others, one stands for each stride.
  float passed = 0;
  for (std::size_t row = 0; row < rows.size() && stride > 0; ++row) {
    const float own = curvature(row);
    passed += std::min(own, stride);
    if (passed < stride) continue;
    passed -= stride;
    float* copy = weighted.row(lefts.size()).data();
    std::transform(rows[row], rows[row] + depth, copy,
                   [weight = std::max(own, stride)](float value) { return weight * value; });
    lefts.push_back(rows[row]);
    rights.push_back(copy);
    if (lefts.size() == kRowsAtOnce) add_batch();
  }
  add_batch();
  // The last term keeps the rounding errors of a large sum from making it indefinite.
  const double ridge = 1 + 1e-6 * total;
  for (std::size_t row = 0; row < depth; ++row) {
    std::copy_n(sums.row(row).data(), depth, &matrix_[row * depth]);
    matrix_[row * depth + row] += ridge;
  }
}

void RoughHessian::solve(std::span<double> vector) const {
  solve_definite(matrix_, vector.size(), vector);
}

}  // namespace amble
