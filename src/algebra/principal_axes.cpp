#include "algebra/principal_axes.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "base/threads.h"
#include "kernels/dense.h"
#include "kernels/neural.h"

namespace amble {
namespace {

using Parts = std::vector<const Matrix*>;
using Square = Eigen::MatrixXd;
using Floats = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

constexpr std::size_t kBlock = 192;
constexpr std::size_t kSpareColumns = 16;

Eigen::Index signed_size(std::size_t size) {
  return static_cast<Eigen::Index>(size);
}

Eigen::Map<Floats> mapped(Matrix& matrix) {
  return {matrix.data(), signed_size(matrix.rows()), signed_size(matrix.columns())};
}

std::size_t width_of(const Parts& parts) {
  std::size_t width = 0;
  for (const Matrix* part : parts) width += part->columns();
  return width;
}

// Copies these rows of the parts side by side into `joined`, and lists them.
std::vector<const float*> join_rows(const Parts& parts, std::size_t begin, std::size_t end, Matrix& joined) {
  std::vector<const float*> rows(end - begin);
  for (std::size_t row = begin; row < end; ++row) {
    float* to = joined.row(row - begin).data();
    rows[row - begin] = to;
    for (const Matrix* part : parts) to = std::ranges::copy(part->row(row), to).out;
  }
  return rows;
}

Square gram_matrix(const Parts& parts, const Control& control) {
  const std::size_t rows = parts.front()->rows();
  const std::size_t width = width_of(parts);
  // Each strand's sum is no larger than its share of the rows.
  const std::size_t strands = std::clamp<std::size_t>(rows / std::max<std::size_t>(width, 1024), 1, 64);
  std::vector<Matrix> sums(strands);
  parallel_for(strands, [&](std::size_t strand) {
    sums[strand] = Matrix(width, width);
    Matrix joined(kBlock, width);
    for (std::size_t begin = strand * kBlock; begin < rows; begin += strands * kBlock) {
      control.throw_if_cancelled();
      const auto block = join_rows(parts, begin, std::min(begin + kBlock, rows), joined);
      kernels::add_outer_products(block, block.data(), 0, width, width, sums[strand].data());
    }
  });
  Square gram = Square::Zero(signed_size(width), signed_size(width));
  for (Matrix& sum : sums) gram += mapped(sum).cast<double>();
  return gram;
}

Matrix multiply(const Parts& parts, const Square& factor, std::size_t dimensions) {
  const std::size_t width = width_of(parts);
  Matrix padded(width, kernels::padded_width(dimensions));
  mapped(padded).leftCols(factor.cols()) = factor.cast<float>();
  Matrix result(parts.front()->rows(), padded.columns());
  parallel_blocks(result.rows(), kBlock, [&](std::size_t begin, std::size_t end) {
    Matrix joined(end - begin, width);
    std::vector<float*> outputs(end - begin);
    for (std::size_t row = begin; row < end; ++row) outputs[row - begin] = result.row(row).data();
    kernels::multiply_rows(join_rows(parts, begin, end, joined), padded.data(), width, padded.columns(),
                           outputs.data(), kernels::Write::kReplace);
  });
  return result;
}

// By a Cholesky factor of the Gram matrix. A column that adds nothing to the earlier ones shrinks to zero.
Matrix orthonormalised(const Matrix& matrix, const Control& control) {
  Square gram = gram_matrix({&matrix}, control);
  gram.diagonal().array() = gram.diagonal().array() * (1 + 1e-4) + 1e-30;
  Square inverse = Square::Identity(gram.rows(), gram.cols());
  gram.llt().matrixU().solveInPlace(inverse);
  return multiply({&matrix}, inverse, matrix.columns());
}

}  // namespace

Matrix principal_components(const Parts& parts, std::size_t dimensions, double power,
                            const Control& control) {
  const Eigen::SelfAdjointEigenSolver<Square> solver(gram_matrix(parts, control));
  const Eigen::Index last = solver.eigenvalues().size() - 1;
  Square axes = Square::Zero(last + 1, std::min(signed_size(dimensions), last + 1));
  for (Eigen::Index axis = 0; axis < axes.cols(); ++axis) {
    const double share = solver.eigenvalues()[last - axis] / solver.eigenvalues()[last];
    // Below this, an axis is rounding error.
    if (share > 1e-6)
      axes.col(axis) = solver.eigenvectors().col(last - axis) * std::pow(share, (power - 1) / 2);
  }
  return multiply(parts, axes, dimensions);
}

Matrix principal_components(const LinearMap& map, std::size_t dimensions, double power, Random random,
                            const Control& control) {
  const std::size_t width = kernels::padded_width(std::min(dimensions, map.columns) + kSpareColumns);
  Matrix image = map.times(gaussian_matrix(map.columns, width, random));
  for (std::size_t products = 1; products < kSvdProducts; products += 2) {
    const Matrix basis = orthonormalised(map.transposed_times(image), control);
    image = {};
    image = map.times(basis);
  }
  return principal_components({&image}, dimensions, power, control);
}

Matrix gaussian_matrix(std::size_t rows, std::size_t width, Random random) {
  Matrix matrix(rows, width);
  parallel_blocks(rows, 1024, [&](std::size_t begin, std::size_t end) {
    kernels::fill_gaussian(random.stream(begin).bits(), {matrix.row(begin).data(), (end - begin) * width});
  });
  return matrix;
}

}  // namespace amble
