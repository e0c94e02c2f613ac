#include "update/feature_regression.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/threads.h"
#include "kernels/dense.h"

namespace amble {
namespace {

constexpr int kIterations = 16;
constexpr std::size_t kTargetsAtOnce = 64;

float inner(const Matrix& one, const Matrix& other) {
  return kernels::dot(one.data(), other.data(), one.size());
}

void add_scaled(std::span<const float> from, float factor, std::span<float> to) {
  kernels::add_scaled(from.data(), factor, from.size(), to.data());
}

/// Subtracts the mean row, and returns it.
std::vector<float> centre(Matrix& matrix) {
  std::vector<float> mean(matrix.columns());
  for (std::size_t row = 0; row < matrix.rows(); ++row)
    add_scaled(matrix.row(row), 1.0F / static_cast<float>(matrix.rows()), mean);
  for (std::size_t row = 0; row < matrix.rows(); ++row) add_scaled(mean, -1, matrix.row(row));
  return mean;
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

}  // namespace

FeatureRegression::FeatureRegression(const Features& features, std::span<const NodeIndex> examples,
                                     const Matrix& targets)
    : features_(features), intercept_(targets.columns()) {
  collect_columns(examples);
  std::vector<Row> rows(examples.size());
  parallel_for(rows.size(), [&](std::size_t row) { rows[row] = ranked(examples[row]); });
  // The penalty is the examples' total variance: a direction counts once several of them show it.
  std::vector<double> means(values_.size());
  double variance = 0;
  for (const Row& row : rows) {
    for (const auto [column, value] : row) {
      means[column] += value / static_cast<double>(rows.size());
      variance += value * value / static_cast<double>(rows.size());
    }
  }
  for (const double mean : means) variance -= mean * mean;
  penalty_ = static_cast<float>(variance);
  weights_ = Matrix(values_.size(), targets.columns());
  parallel_blocks(targets.columns(), kTargetsAtOnce,
                  [&](std::size_t begin, std::size_t end) { fit(rows, targets, begin, end); });
}

void FeatureRegression::collect_columns(std::span<const NodeIndex> examples) {
  std::map<std::uint32_t, std::vector<float>> columns;
  for (const NodeIndex node : examples) {
    for (std::uint64_t at = features_.offsets[node]; at < features_.offsets[node + 1]; ++at)
      columns[features_.indices[at]].push_back(features_.values[at]);
  }
  for (auto& [column, values] : columns) {
    const std::size_t zeros = examples.size() - values.size();
    std::erase_if(values, [](float value) { return std::isnan(value); });
    std::ranges::sort(values);
    if (values.size() < 2 || (zeros == 0 && values.front() == values.back())) continue;
    slots_[column] = static_cast<std::uint32_t>(values_.size());
    values_.push_back(std::move(values));
    zeros_.push_back(zeros);
  }
}

FeatureRegression::Row FeatureRegression::ranked(NodeIndex node) const {
  Row row;
  for (std::uint64_t at = features_.offsets[node]; at < features_.offsets[node + 1]; ++at) {
    const auto slot = slots_.find(features_.indices[at]);
    if (slot == slots_.end()) continue;
    const std::vector<float>& values = values_[slot->second];
    const std::size_t zeros = zeros_[slot->second];
    const auto rank = [&](float value) {
      if (std::isnan(value)) return 0.5F;
      const auto [first, last] = std::equal_range(values.begin(), values.end(), value);
      const auto below = static_cast<std::size_t>(first - values.begin()) + (value > 0 ? zeros : 0);
      const auto up_to = static_cast<std::size_t>(last - values.begin()) + (value >= 0 ? zeros : 0);
      return static_cast<float>(below + up_to) / static_cast<float>(2 * (values.size() + zeros));
    };
    row.push_back({slot->second, rank(features_.values[at]) - rank(0)});
  }
  return row;
}

// Solves (X' C X + penalty I) W = X' C Y for some columns of Y, where C centres.
void FeatureRegression::fit(std::span<const Row> rows, const Matrix& targets, std::size_t begin,
                            std::size_t end) {
  constexpr float kSolved = 1e-8F;
  Matrix own(rows.size(), end - begin);
  for (std::size_t row = 0; row < rows.size(); ++row)
    std::ranges::copy(targets.row(row).subspan(begin, end - begin), own.row(row).begin());
  std::vector<float> intercept = centre(own);
  Matrix weights(values_.size(), end - begin);
  Matrix residual = transposed_product(rows, values_.size(), own);
  Matrix direction = residual.copy();
  const float first_error = inner(residual, residual);
  float error = first_error;
  for (int iteration = 0; iteration < kIterations && error > kSolved * first_error; ++iteration) {
    Matrix image = product(rows, direction);
    centre(image);
    Matrix curved = transposed_product(rows, values_.size(), image);
    add_scaled(direction.values(), penalty_, curved.values());
    const float step = error / inner(direction, curved);
    add_scaled(direction.values(), step, weights.values());
    add_scaled(curved.values(), -step, residual.values());
    const float before = std::exchange(error, inner(residual, residual));
    Matrix next = residual.copy();
    add_scaled(direction.values(), error / before, next.values());
    direction = std::move(next);
  }
  Matrix fitted = product(rows, weights);
  add_scaled(centre(fitted), -1, intercept);
  std::ranges::copy(intercept, &intercept_[begin]);
  for (std::size_t column = 0; column < values_.size(); ++column)
    std::ranges::copy(weights.row(column), &weights_.row(column)[begin]);
}

bool FeatureRegression::add_prediction(NodeIndex node, std::span<float> sum) const {
  if (features_.held[node] == 0 || values_.empty()) return false;
  add_scaled(intercept_, 1, sum);
  for (const auto [column, value] : ranked(node)) add_scaled(weights_.row(column), value, sum);
  return true;
}

}  // namespace amble
