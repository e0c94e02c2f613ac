#include "update/sparse_regression.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/threads.h"
#include "linalg/normalise.h"
#include "update/row_sums.h"

namespace amble {
namespace {

constexpr int kIterations = 16;
constexpr std::size_t kTargetsAtOnce = 64;
// One example in so many is kept from the solver, if that gives enough of them to measure a scale by.
constexpr std::size_t kHeldOutEvery = 8;
constexpr std::size_t kFewestHeldOut = 16;
// A node that has nothing else still needs a direction.
constexpr float kLeastScale = 0.1F;
constexpr float kMostScale = 2;

float inner(const Matrix& one, const Matrix& other) {
  return kernels::dot(one.data(), other.data(), one.size());
}

Matrix product(const auto& rows, const Matrix& right) {
  Matrix result(rows.size(), right.columns());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const auto [column, value] : rows[row]) add_scaled(right.row(column), value, result.row(row));
  }
  return result;
}

Matrix transposed_product(const auto& rows, std::size_t columns, const Matrix& right) {
  Matrix result(columns, right.columns());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const auto [column, value] : rows[row]) add_scaled(right.row(row), value, result.row(column));
  }
  return result;
}

/// The sum of the columns' variances.
float total_variance(std::span<const SparseRow> rows, std::size_t columns) {
  std::vector<double> means(columns);
  double variance = 0;
  for (const SparseRow& row : rows) {
    for (const auto [column, value] : row) {
      means[column] += value / static_cast<double>(rows.size());
      variance += value * value / static_cast<double>(rows.size());
    }
  }
  for (const double mean : means) variance -= mean * mean;
  return static_cast<float>(variance);
}

}  // namespace

SparseRegression::SparseRegression(std::vector<SparseRow> rows, std::size_t columns, const Matrix& targets,
                                   std::size_t group)
    : weights_(columns, targets.columns()), intercept_(targets.columns()) {
  const std::size_t held = rows.size() < kHeldOutEvery * kFewestHeldOut ? 0 : rows.size() / kHeldOutEvery;
  // The examples for the solver, and the others.
  std::array<std::vector<SparseRow>, 2> parts;
  std::array values = {Matrix(rows.size() - held, targets.columns()), Matrix(held, targets.columns())};
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::size_t part = held > 0 && (row + 1) % kHeldOutEvery == 0 ? 1 : 0;
    std::ranges::copy(targets.row(row), values.at(part).row(parts.at(part).size()).begin());
    parts.at(part).push_back(std::move(rows[row]));
  }
  // With this penalty, a direction counts once several examples show it.
  const float penalty = total_variance(parts[0], columns);
  parallel_blocks(targets.columns(), kTargetsAtOnce,
                  [&](std::size_t begin, std::size_t end) { fit(parts[0], values[0], penalty, begin, end); });
  if (held > 0) calibrate(parts[1], std::move(values[1]), group);
}

void SparseRegression::calibrate(std::span<const SparseRow> rows, Matrix targets, std::size_t group) {
  Matrix predicted = product(rows, weights_);
  centre(predicted);
  centre(targets);
  for (std::size_t first = 0; first < targets.columns(); first += group) {
    float agreement = 0;
    float square = 0;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      agreement += kernels::dot(&predicted.row(row)[first], &targets.row(row)[first], group);
      square += kernels::dot(&predicted.row(row)[first], &predicted.row(row)[first], group);
    }
    const float slope = square > 0 ? std::clamp(agreement / square, kLeastScale, kMostScale) : 1;
    scale(std::span(intercept_).subspan(first, group), slope);
    for (std::size_t column = 0; column < weights_.rows(); ++column)
      scale(weights_.row(column).subspan(first, group), slope);
  }
}

// Solves (X' C X + penalty I) W = X' C Y for some columns of Y, where C centres.
void SparseRegression::fit(std::span<const SparseRow> rows, const Matrix& targets, float penalty,
                           std::size_t begin, std::size_t end) {
  constexpr float kSolved = 1e-8F;
  Matrix own(rows.size(), end - begin);
  for (std::size_t row = 0; row < rows.size(); ++row)
    std::ranges::copy(targets.row(row).subspan(begin, end - begin), own.row(row).begin());
  centre(own);
  Matrix weights(weights_.rows(), end - begin);
  Matrix residual = transposed_product(rows, weights_.rows(), own);
  Matrix direction = residual.copy();
  const float first_error = inner(residual, residual);
  float error = first_error;
  for (int iteration = 0; iteration < kIterations && error > kSolved * first_error; ++iteration) {
    Matrix image = product(rows, direction);
    centre(image);
    Matrix curved = transposed_product(rows, weights_.rows(), image);
    add_scaled(direction.values(), penalty, curved.values());
    const float step = error / inner(direction, curved);
    add_scaled(direction.values(), step, weights.values());
    add_scaled(curved.values(), -step, residual.values());
    const float before = std::exchange(error, inner(residual, residual));
    Matrix next = residual.copy();
    add_scaled(direction.values(), error / before, next.values());
    direction = std::move(next);
  }
  Matrix fitted = product(rows, weights);
  add_scaled(centre(fitted), -1, std::span(intercept_).subspan(begin));
  for (std::size_t column = 0; column < weights_.rows(); ++column)
    std::ranges::copy(weights.row(column), &weights_.row(column)[begin]);
}

void SparseRegression::add_prediction(const SparseRow& row, std::span<float> sum) const {
  add_scaled(intercept_, 1, sum);
  for (const auto [column, value] : row) add_scaled(weights_.row(column), value, sum);
}

}  // namespace amble
