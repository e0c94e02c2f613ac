#include "update/link_map.h"

#include <algorithm>
#include <cmath>

#include "base/threads.h"
#include "kernels/dense.h"
#include "search/solve.h"

namespace amble {
namespace {

constexpr std::size_t kFewestExamples = 32;
constexpr std::size_t kWidestMatrix = 512;
/// As a share of the inputs' mean variance.
constexpr double kRidge = 0.2;

/// Subtracts the mean row from each row, and returns it.
std::vector<float> centre(Matrix& rows) {
  std::vector<float> mean(rows.columns());
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    kernels::add_scaled(rows.row(row).data(), 1 / static_cast<float>(rows.rows()), mean.size(), mean.data());
  }
  for (std::size_t row = 0; row < rows.rows(); ++row)
    kernels::add_scaled(mean.data(), -1, mean.size(), rows.row(row).data());
  return mean;
}

std::vector<const float*> rows_of(const Matrix& matrix) {
  std::vector<const float*> rows(matrix.rows());
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = matrix.row(row).data();
  return rows;
}

/// left' right
std::vector<double> cross_product(const Matrix& left, const Matrix& right) {
  const std::vector<const float*> lefts = rows_of(left);
  const std::vector<const float*> rights = rows_of(right);
  Matrix product(left.columns(), right.columns());
  parallel_blocks(product.rows(), kernels::kLineFloats, [&](std::size_t begin, std::size_t end) {
    kernels::add_outer_products(lefts, rights.data(), begin, end - begin, right.columns(),
                                product.row(begin).data());
  });
  return {product.values().begin(), product.values().end()};
}

float length_of(std::span<const float> vector) {
  return std::sqrt(kernels::dot(vector.data(), vector.data(), vector.size()));
}

}  // namespace

LinkMap::LinkMap(Matrix means, Matrix vectors) : means_centre_(means.columns()), centre_(vectors.columns()) {
  if (means.rows() < kFewestExamples) return;
  longest_ = 0;
  for (std::size_t row = 0; row < vectors.rows(); ++row)
    longest_ = std::max(longest_, length_of(vectors.row(row)));
  means_centre_ = centre(means);
  centre_ = centre(vectors);
  fit_weights(means, vectors);
  if (vectors.columns() <= kWidestMatrix && means.rows() >= means.columns()) fit_matrix(means, vectors);
}

// Leaves the residuals in `vectors`.
void LinkMap::fit_weights(const Matrix& means, Matrix& vectors) {
  const std::size_t width = vectors.columns();
  std::array<double, 4> gram = {};
  std::array<double, 2> solution = {};
  for (std::size_t row = 0; row < means.rows(); ++row) {
    const std::array hops = {means.row(row).data(), means.row(row).data() + width};
    for (std::size_t at = 0; at < gram.size(); ++at)
      gram[at] += kernels::dot(hops[at / 2], hops[at % 2], width);
    for (std::size_t hop = 0; hop < 2; ++hop)
      solution[hop] += kernels::dot(hops[hop], vectors.row(row).data(), width);
  }
  const double ridge = 1e-3 * (gram[0] + gram[3]);
  gram[0] += ridge;
  gram[3] += ridge;
  solve_definite(gram, 2, solution);
  for (std::size_t hop = 0; hop < 2; ++hop) {
    weights_[hop] = static_cast<float>(solution[hop]);
    for (std::size_t row = 0; row < means.rows(); ++row) {
      kernels::add_scaled(means.row(row).data() + hop * width, -weights_[hop], width,
                          vectors.row(row).data());
    }
  }
}

void LinkMap::fit_matrix(const Matrix& means, const Matrix& residuals) {
  const std::size_t size = means.columns();
  std::vector<double> gram = cross_product(means, means);
  double trace = 0;
  for (std::size_t at = 0; at < size; ++at) trace += gram[at * size + at];
  for (std::size_t at = 0; at < size; ++at)
    gram[at * size + at] += kRidge * trace / static_cast<double>(size);
  std::vector<double> solution = cross_product(means, residuals);
  solve_definite(gram, size, solution);
  matrix_ = Matrix(size, residuals.columns());
  std::ranges::transform(solution, matrix_.data(), [](double value) { return static_cast<float>(value); });
}

void LinkMap::apply(std::span<float> means, std::span<float> vector) const {
  const std::size_t width = vector.size();
  kernels::add_scaled(means_centre_.data(), -1, means.size(), means.data());
  std::ranges::copy(centre_, vector.begin());
  for (std::size_t hop = 0; hop < 2; ++hop)
    kernels::add_scaled(&means[hop * width], weights_[hop], width, vector.data());
  if (matrix_.size() > 0) {
    const float* input = means.data();
    float* output = vector.data();
    kernels::multiply_rows({&input, 1}, matrix_.data(), means.size(), width, &output, kernels::Write::kAdd);
  }
  if (const float length = length_of(vector); length > longest_) {
    for (float& value : vector) value *= longest_ / length;
  }
}

}  // namespace amble
