#include "update/neighbour_regression.h"

#include <algorithm>
#include <cmath>

#include "base/threads.h"
#include "linalg/normalise.h"
#include "linalg/solve.h"
#include "update/row_sums.h"

namespace amble {
namespace {

constexpr std::size_t kFewestExamples = 32;
constexpr std::size_t kWidestMatrix = 512;
// An old node's neighbours have learnt some of its own noise, which m1 - m2 brings out, so the fit may weigh
// m2 below zero. A new node's neighbours have learnt nothing of it, and there that only amplifies their
// noise.
constexpr float kLeastSecondWeight = 0.3F;

/// The ridge penalty, as a share of the inputs' mean variance. It is small unless the examples barely
/// outnumber the inputs.
double ridge_for(const Matrix& inputs) {
  const double inputs_per_example =
      static_cast<double>(inputs.columns()) / static_cast<double>(inputs.rows());
  return 0.002 + 0.3 * inputs_per_example * inputs_per_example;
}

std::vector<const float*> row_pointers(const Matrix& matrix) {
  std::vector<const float*> rows(matrix.rows());
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = matrix.row(row).data();
  return rows;
}

/// left' right
std::vector<double> cross_product(const Matrix& left, const Matrix& right) {
  const std::vector<const float*> lefts = row_pointers(left);
  const std::vector<const float*> rights = row_pointers(right);
  Matrix product(left.columns(), right.columns());
  parallel_blocks(product.rows(), kernels::kLineFloats, [&](std::size_t begin, std::size_t end) {
    kernels::add_outer_products(lefts, rights.data(), begin, end - begin, right.columns(),
                                product.row(begin).data());
  });
  return {product.values().begin(), product.values().end()};
}

void add_product(std::span<const float> row, const Matrix& matrix, std::span<float> sum) {
  const float* input = row.data();
  float* output = sum.data();
  kernels::multiply_rows({&input, 1}, matrix.data(), row.size(), sum.size(), &output, kernels::Write::kAdd);
}

/// Scales `values` so that the first `count` of them have this length.
void rescale(std::span<float> values, std::size_t count, float length) {
  const float factor = length / length_of(values.first(count));
  for (float& value : values) value = std::isfinite(factor) ? value * factor : 0;
}

}  // namespace

NeighbourRegression::NeighbourRegression(Matrix means, Matrix vectors)
    : means_centre_(means.columns()), centre_(vectors.columns()) {
  if (means.rows() < kFewestExamples) return;
  const std::size_t width = vectors.columns();
  for (std::size_t row = 0; row < vectors.rows(); ++row) {
    length_ += length_of(vectors.row(row)) / static_cast<float>(vectors.rows());
    rescale(vectors.row(row), width, 1);
    rescale(means.row(row), width, 1);
  }
  means_centre_ = centre(means);
  centre_ = centre(vectors);
  fit_weights(means, vectors);
  if (vectors.columns() <= kWidestMatrix && means.rows() >= means.columns()) fit_matrix(means, vectors);
  weights_[1] = std::max(weights_[1], kLeastSecondWeight);
  error_ = kernels::dot(vectors.data(), vectors.data(), vectors.size());
}

// Both fits overwrite their targets with the residuals.
void NeighbourRegression::fit_weights(const Matrix& means, Matrix& vectors) {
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

void NeighbourRegression::fit_matrix(const Matrix& means, Matrix& residuals) {
  const std::size_t size = means.columns();
  std::vector<double> gram = cross_product(means, means);
  double trace = 0;
  for (std::size_t at = 0; at < size; ++at) trace += gram[at * size + at];
  for (std::size_t at = 0; at < size; ++at)
    gram[at * size + at] += ridge_for(means) * trace / static_cast<double>(size);
  std::vector<double> solution = cross_product(means, residuals);
  solve_definite(gram, size, solution);
  matrix_ = Matrix(size, residuals.columns());
  std::ranges::transform(solution, matrix_.data(), [](double value) { return static_cast<float>(value); });
  Matrix negated = matrix_.copy();
  scale(negated.values(), -1);
  std::vector<float*> outputs(means.rows());
  for (std::size_t row = 0; row < outputs.size(); ++row) outputs[row] = residuals.row(row).data();
  kernels::multiply_rows(row_pointers(means), negated.data(), size, residuals.columns(), outputs.data(),
                         kernels::Write::kAdd);
}

void NeighbourRegression::apply(std::span<float> means, std::span<float> vector) const {
  const std::size_t width = vector.size();
  if (length_ == 0) {
    std::ranges::copy(means.first(width), vector.begin());
    return;
  }
  rescale(means, width, 1);
  kernels::add_scaled(means_centre_.data(), -1, means.size(), means.data());
  std::ranges::copy(centre_, vector.begin());
  for (std::size_t hop = 0; hop < 2; ++hop)
    kernels::add_scaled(&means[hop * width], weights_[hop], width, vector.data());
  if (matrix_.size() > 0) add_product(means, matrix_, vector);
  rescale(vector, width, length_);
}

}  // namespace amble
