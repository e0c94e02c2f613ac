#include "linalg/pca.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>

#include "base/threads.h"
#include "kernels/simd.h"
#include "linalg/normalise.h"

namespace amble {
namespace {

// The least variance that an eigensolver in floats can tell from zero, as a share of the largest.
constexpr double kSolverFloor = 1e-6;
// Rounding to bfloat16 adds about 1e-6 of a column's variance to it each time. This allows for many times.
constexpr double kRoundingFloor = 5e-5;

Eigen::Index signed_size(std::size_t size) {
  return static_cast<Eigen::Index>(size);
}

// Eigen goes by columns, so it sees the transpose.
Eigen::Map<Eigen::MatrixXf> transposed(Matrix& matrix) {
  return {matrix.data(), signed_size(matrix.columns()), signed_size(matrix.rows())};
}

// Going from the last axis to the first, it shrinks an axis and all before it alike where that one would have
// more than `most_lead` times the variance of all after it.
Matrix axes_with_bounded_lead(const TallView& tall, std::size_t dimensions, double power, double most_lead,
                              const Control& control) {
  Matrix gram = gram_matrix(tall, control);
  const Eigen::VectorXf column_variances = transposed(gram).diagonal();
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(transposed(gram));
  const Eigen::Index last = solver.eigenvalues().size() - 1;
  const double largest = solver.eigenvalues()[last];
  Matrix axes(tall.columns, kernels::padded_width(dimensions));
  double shrinkage = 1;
  double later = 0;
  for (Eigen::Index axis = std::min(signed_size(dimensions) - 1, last); axis >= 0; --axis) {
    const auto direction = solver.eigenvectors().col(last - axis);
    const double variance = solver.eigenvalues()[last - axis];
    const double rounding = kRoundingFloor * direction.cwiseAbs2().dot(column_variances);
    if (variance <= std::max(rounding, kSolverFloor * largest)) continue;
    const double wanted = std::pow(variance / largest, power);
    if (later > 0) shrinkage = std::min(shrinkage, most_lead * later / wanted);
    later += shrinkage * wanted;
    transposed(axes).row(axis) =
        direction * static_cast<float>(std::sqrt(shrinkage * wanted * largest / variance));
  }
  take_from_rank_zero(tall.ranks, axes.values());
  return axes;
}

}  // namespace

Matrix principal_axes(const TallView& tall, std::size_t dimensions, double power, const Control& control) {
  return axes_with_bounded_lead(tall, dimensions, power, kAnyLead, control);
}

void to_unit_principal_components(TallMatrix& matrix, const std::function<float(std::size_t)>& weight_of,
                                  std::size_t dimensions, double power, double most_lead,
                                  const Control& control) {
  const std::size_t width = matrix.columns();
  const TallView weighted = {matrix.rows(), width,
                             [&](std::size_t first, std::span<float> rows) {
                               matrix.read(first, rows);
                               for (std::size_t row = 0; row < rows.size() / width && weight_of; ++row)
                                 scale(rows.subspan(row * width, width), weight_of(first + row));
                             },
                             matrix.ranks()};
  Matrix axes = axes_with_bounded_lead(weighted, width, power, most_lead, control);
  transposed(axes).bottomRows(signed_size(width - dimensions)).setZero();
  rotate(TallView::of(matrix), axes, FactorShape::kFull, control,
         [&](std::size_t first, std::span<float> rows) {
           for (std::size_t row = 0; row < rows.size() / width; ++row)
             normalise(rows.subspan(row * width, width));
           matrix.write(first, rows);
         });
}

void orthonormalise(TallMatrix& matrix, const Control& control) {
  Matrix gram = gram_matrix(TallView::of(matrix), control);
  // In double precision and with a ridge, since the factor of a singular matrix must not fail.
  Eigen::MatrixXd lower = transposed(gram).cast<double>();
  lower.diagonal().array() = lower.diagonal().array() * (1 + 2 * kRoundingFloor) + 1e-30;
  const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> in_place(lower);
  Matrix inverse(gram.rows(), gram.columns());
  parallel_blocks(gram.rows(), 2 * kernels::kLineFloats, [&](std::size_t begin, std::size_t end) {
    const Eigen::Index size = lower.rows() - signed_size(begin);
    Eigen::MatrixXd strip = Eigen::MatrixXd::Identity(size, signed_size(end - begin));
    lower.bottomRightCorner(size, size).triangularView<Eigen::Lower>().solveInPlace(strip);
    transposed(inverse).block(signed_size(begin), signed_size(begin), size, strip.cols()) =
        strip.cast<float>();
  });
  rotate(TallView::of(matrix), inverse, FactorShape::kUpperTriangle, control,
         std::bind_front(&TallMatrix::write, &matrix));
}

// R is the orthogonal factor of XᵀY, by Newton's iteration R <- (g R + R⁻ᵀ / g) / 2 (Higham, 1986).
Matrix procrustes_rotation(const TallView& pair, std::size_t dimensions, const Control& control) {
  constexpr int kIterations = 12;
  const Eigen::Index size = signed_size(dimensions);
  Matrix gram = gram_matrix(pair, control);
  Eigen::MatrixXd factor =
      transposed(gram).block(signed_size(pair.columns / 2), 0, size, size).cast<double>();
  // A ridge, so that directions which either matrix lacks are turned somewhere too.
  factor.diagonal().array() += kSolverFloor * factor.norm() + 1e-30;
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    control.throw_if_cancelled();
    const Eigen::MatrixXd inverse = factor.inverse();
    const double balance = std::sqrt(inverse.norm() / factor.norm());
    factor = (balance * factor + inverse.transpose() / balance) / 2;
  }
  Matrix rotation(pair.columns / 2, pair.columns / 2);
  transposed(rotation).topLeftCorner(size, size) = factor.cast<float>();
  return rotation;
}

std::uint64_t pca_bytes(std::size_t rows, std::size_t columns) {
  // The Gram matrix, a copy in doubles or the eigenvectors, the factor, and the factor cut into strips.
  constexpr std::uint64_t kSquares = 5;
  return std::max(gram_matrix_bytes(rows, columns), kSquares * columns * columns * sizeof(float));
}

}  // namespace amble
