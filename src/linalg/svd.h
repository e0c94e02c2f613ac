#pragma once

#include <absl/functional/function_ref.h>

#include "amble/control.h"
#include "linalg/tall_matrix.h"

/// Rotations of tall, padded matrices. All give the same bytes on any number of threads.
namespace amble {

/// The first `dimensions` principal components, U S^power. They are not centred. Where there are too few
/// columns, the rest are zero.
Matrix principal_components(const Bfloat16Matrix& matrix, std::size_t dimensions, double power,
                            const Control& control);

/// The same, for all its columns and in place.
void turn_to_components(Bfloat16Matrix& matrix, double power, const Control& control);

/// U S of two matrices laid side by side, in the memory of the first if it has the right width.
Matrix joint_components(Matrix first, Matrix second, std::size_t dimensions, const Control& control);

/// A matrix A that is known only by its products.
struct LinearMap {
  std::size_t rows;
  std::size_t columns;
  absl::FunctionRef<void(const Bfloat16Matrix& basis, Bfloat16Matrix& image)> times;
  /// It may spoil the image.
  absl::FunctionRef<void(Bfloat16Matrix& image, Bfloat16Matrix& basis)> transposed_times;
};

/// How many products leading_image() takes.
inline constexpr std::size_t kSvdProducts = 7;

/// The columns of a leading_image().
std::size_t image_width(std::size_t dimensions);

/// A narrow matrix with nearly the same first `dimensions` principal components as A, by randomised subspace
/// iteration (Halko, Martinsson and Tropp, 2011).
Bfloat16Matrix leading_image(const LinearMap& map, std::size_t dimensions, Random random,
                             const Control& control);

}  // namespace amble
