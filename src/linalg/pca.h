#pragma once

#include <limits>

#include "linalg/tall_products.h"

/// Principal component analysis of tall, padded matrices, through their small Gram matrices. Nothing here
/// centres its input.
namespace amble {

/// With X = U S Vᵀ, the factor that turns X into the first `dimensions` columns of U S^power, up to a common
/// scale. A power of 1 only rotates, and 0 whitens. Axes that hold nothing but rounding error become zero.
Matrix principal_axes(const TallView& tall, std::size_t dimensions, double power, const Control& control);

inline constexpr double kAnyLead = std::numeric_limits<double>::infinity();

/// Replaces the matrix by its first `dimensions` columns of U S^power and then zeros, with rows of unit
/// length. The axes are those of its rows times their weights, if they have any. No axis keeps more than
/// `most_lead` times the variance of all later ones together.
void to_unit_principal_components(TallMatrix& matrix, const std::function<float(std::size_t row)>& weight_of,
                                  std::size_t dimensions, double power, double most_lead,
                                  const Control& control);

/// Makes the columns orthonormal, by a Cholesky factor of the Gram matrix: quicker than principal_axes(). A
/// column that adds nothing to the earlier ones shrinks to zero.
void orthonormalise(TallMatrix& matrix, const Control& control);

/// For `pair` = [X Y], two matrices of one padded width, the orthogonal R that brings X R nearest to Y in
/// their first `dimensions` columns (Schönemann, 1966).
Matrix procrustes_rotation(const TallView& pair, std::size_t dimensions, const Control& control);

/// The most that any of these holds while it works on a matrix of this shape.
std::uint64_t pca_bytes(std::size_t rows, std::size_t columns);

}  // namespace amble
