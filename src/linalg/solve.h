#pragma once

#include <cstddef>
#include <span>

namespace amble {

/// Solves A X = B for a symmetric, positive definite A of size x size. `sides` holds B, row-major with `size`
/// rows, and is replaced by X: by zeros if A is not definite after all.
void solve_definite(std::span<const double> matrix, std::size_t size, std::span<double> sides);

}  // namespace amble
