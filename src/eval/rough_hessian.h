#pragma once

#include <absl/functional/function_ref.h>

#include <span>
#include <vector>

namespace amble {

/// The Hessian I + X' diag(curvatures) X of a linear classifier, from a sample of the rows of X. Conjugate
/// gradients that it preconditions take two or three steps, where plain ones take dozens.
class RoughHessian {
 public:
  /// Whether making one for each problem costs less than the passes over all rows that it saves.
  static bool pays(std::size_t rows, std::size_t depth) { return 2 * rows >= depth * depth; }

  /// Each row has `depth` numbers, a multiple of four.
  RoughHessian(std::span<const float* const> rows, std::size_t depth,
               absl::FunctionRef<float(std::size_t row)> curvature);

  /// Multiplies `vector` by the inverse.
  void solve(std::span<double> vector) const;

 private:
  std::vector<double> matrix_;
};

}  // namespace amble
