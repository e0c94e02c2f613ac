#pragma once

#include <absl/functional/function_ref.h>

#include <vector>

#include "amble/control.h"
#include "amble/matrix.h"
#include "base/random.h"

/// Rotations of tall, padded matrices. All give the same bytes on any number of threads.
namespace amble {

/// The first `dimensions` principal components, U S^power, of the parts laid side by side. They are not
/// centred. Where there are too few columns, the rest are zero.
Matrix principal_components(const std::vector<const Matrix*>& parts, std::size_t dimensions, double power,
                            const Control& control);

/// A matrix A that is known only by its products.
struct LinearMap {
  std::size_t columns;
  absl::FunctionRef<Matrix(const Matrix&)> times;
  absl::FunctionRef<Matrix(const Matrix&)> transposed_times;
};

/// How many products principal_components() takes of a LinearMap.
inline constexpr std::size_t kSvdProducts = 7;

/// The same, by randomised subspace iteration (Halko, Martinsson and Tropp, 2011).
Matrix principal_components(const LinearMap& map, std::size_t dimensions, double power, Random random,
                            const Control& control);

/// Independent draws from N(0, 1).
Matrix gaussian_matrix(std::size_t rows, std::size_t width, Random random);

}  // namespace amble
