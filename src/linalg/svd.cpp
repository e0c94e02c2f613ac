#include "linalg/svd.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <functional>

#include "base/threads.h"
#include "kernels/simd.h"
#include "linalg/tall_products.h"

namespace amble {
namespace {

constexpr std::size_t kSpareColumns = 16;

Eigen::Index signed_size(std::size_t size) {
  return static_cast<Eigen::Index>(size);
}

// Eigen goes by columns, so it sees the transpose.
Eigen::Map<Eigen::MatrixXf> transposed(Matrix& matrix) {
  return {matrix.data(), signed_size(matrix.columns()), signed_size(matrix.rows())};
}

// By a Cholesky factor of the Gram matrix. A column that adds nothing to the earlier ones shrinks to zero.
void orthonormalise(Bfloat16Matrix& matrix, const Control& control) {
  const auto read = std::bind_front(&Bfloat16Matrix::read, &matrix);
  const TallMatrix tall = {matrix.rows(), matrix.columns(), read};
  Matrix gram = gram_matrix(tall, control);
  // In double precision, since the factor of a nearly singular matrix must not fail.
  Eigen::MatrixXd lower = transposed(gram).cast<double>();
  lower.diagonal().array() = lower.diagonal().array() * (1 + 1e-4) + 1e-30;
  const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> in_place(lower);
  Matrix inverse(gram.rows(), gram.columns());
  parallel_blocks(gram.rows(), 2 * kernels::kLineFloats, [&](std::size_t begin, std::size_t end) {
    const Eigen::Index size = lower.rows() - signed_size(begin);
    Eigen::MatrixXd strip = Eigen::MatrixXd::Identity(size, signed_size(end - begin));
    lower.bottomRightCorner(size, size).triangularView<Eigen::Lower>().solveInPlace(strip);
    transposed(inverse).block(signed_size(begin), signed_size(begin), size, strip.cols()) =
        strip.cast<float>();
  });
  multiply(tall, inverse, Shape::kUpperTriangle, std::bind_front(&Bfloat16Matrix::write, &matrix));
}

// The factor that turns the matrix into its principal components.
Matrix principal_axes(const TallMatrix& tall, std::size_t dimensions, double power, const Control& control) {
  Matrix gram = gram_matrix(tall, control);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(transposed(gram));
  const Eigen::Index last = solver.eigenvalues().size() - 1;
  Matrix axes(tall.columns, kernels::padded_width(dimensions));
  for (Eigen::Index axis = 0; axis < std::min(signed_size(dimensions), last + 1); ++axis) {
    const double share = solver.eigenvalues()[last - axis] / solver.eigenvalues()[last];
    // Below this, an axis is rounding error.
    if (share > 1e-6) {
      const auto scale = static_cast<float>(std::pow(share, (power - 1) / 2));
      transposed(axes).row(axis) = solver.eigenvectors().col(last - axis) * scale;
    }
  }
  return axes;
}

// Writes the principal components, each row after it has been read.
void rotate(const TallMatrix& tall, std::size_t dimensions, double power, const Control& control,
            Matrix& result) {
  multiply(tall, principal_axes(tall, dimensions, power, control), Shape::kFull,
           [&](std::size_t first, std::span<const float> rows) {
             std::ranges::copy(rows, result.row(first).data());
           });
}

}  // namespace

Matrix principal_components(const Bfloat16Matrix& matrix, std::size_t dimensions, double power,
                            const Control& control) {
  const auto read = std::bind_front(&Bfloat16Matrix::read, &matrix);
  Matrix result(matrix.rows(), kernels::padded_width(dimensions));
  rotate({matrix.rows(), matrix.columns(), read}, dimensions, power, control, result);
  return result;
}

void turn_to_components(Bfloat16Matrix& matrix, double power, const Control& control) {
  const auto read = std::bind_front(&Bfloat16Matrix::read, &matrix);
  const TallMatrix tall = {matrix.rows(), matrix.columns(), read};
  multiply(tall, principal_axes(tall, tall.columns, power, control), Shape::kFull,
           std::bind_front(&Bfloat16Matrix::write, &matrix));
}

Matrix joint_components(Matrix first, Matrix second, std::size_t dimensions, const Control& control) {
  const auto read = [&](std::size_t row, std::span<float> rows) {
    for (auto to = rows.begin(); to != rows.end(); ++row) {
      to = std::ranges::copy(second.row(row), std::ranges::copy(first.row(row), to).out).out;
    }
  };
  const bool fits = first.columns() == kernels::padded_width(dimensions);
  Matrix own(fits ? 0 : first.rows(), kernels::padded_width(dimensions));
  Matrix& result = fits ? first : own;
  rotate({first.rows(), first.columns() + second.columns(), read}, dimensions, 1, control, result);
  return std::move(result);
}

std::size_t image_width(std::size_t dimensions) {
  return kernels::padded_width(dimensions + kSpareColumns);
}

Bfloat16Matrix leading_image(const LinearMap& map, std::size_t dimensions, Random random,
                             const Control& control) {
  Bfloat16Matrix basis(map.columns, image_width(std::min(dimensions, map.columns)));
  Bfloat16Matrix image(map.rows, basis.columns());
  basis.fill_gaussian(random);
  map.times(basis, image);
  for (std::size_t products = 1; products < kSvdProducts; products += 2) {
    map.transposed_times(image, basis);
    orthonormalise(basis, control);
    map.times(basis, image);
  }
  return image;
}

}  // namespace amble
