#include "eval/points.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "kernels/dense.h"
#include "kernels/nearness.h"

namespace amble {
namespace {

Matrix standardized(const Matrix& vectors, std::span<const std::uint32_t> rows) {
  const auto count = static_cast<double>(rows.size());
  Matrix points(rows.size(), kernels::padded_width(vectors.columns()));
  std::vector<double> means(vectors.columns());
  std::vector<double> squares(vectors.columns());
  const auto for_each_value = [&](const auto& visit) {
    for (std::size_t point = 0; point < rows.size(); ++point) {
      const float* values = vectors.row(rows[point]).data();
      for (std::size_t column = 0; column < means.size(); ++column) visit(point, column, values[column]);
    }
  };
  for_each_value([&](std::size_t /*point*/, std::size_t column, double value) { means[column] += value; });
  for (double& mean : means) mean /= count;
  for_each_value([&](std::size_t /*point*/, std::size_t column, double value) {
    squares[column] += (value - means[column]) * (value - means[column]);
  });
  const double total = std::accumulate(squares.begin(), squares.end(), 0.0);
  const double scale = total > 0 ? std::sqrt(count / total) : 0;
  for_each_value([&](std::size_t point, std::size_t column, double value) {
    points.row(point)[column] = static_cast<float>((value - means[column]) * scale);
  });
  return points;
}

}  // namespace

float square_of(std::span<const float> vector) {
  return kernels::dot(vector.data(), vector.data(), vector.size());
}

Points::Points(const Matrix& vectors, std::span<const std::uint32_t> rows)
    : dimensions(vectors.columns()), values(standardized(vectors, rows)) {
  for (std::size_t point = 0; point < rows.size(); ++point) squares.push_back(square_of(values.row(point)));
}

Points::Points(const Points& all, std::span<const std::uint32_t> some)
    : dimensions(all.dimensions), values(some.size(), all.values.columns()) {
  for (const std::uint32_t point : some) {
    std::ranges::copy(all.values.row(point), values.row(size()).begin());
    squares.push_back(all.squares[point]);
  }
}

Distances::Distances(const Points& points, const Matrix& centres)
    : points_(points), table_(centres.rows(), kBatch) {
  for (std::size_t centre = 0; centre < centres.rows(); ++centre) {
    centres_.push_back(centres.row(centre).data());
    squares_.push_back(square_of(centres.row(centre)));
  }
}

const Matrix& Distances::to(std::span<const std::uint32_t> batch) {
  std::array<const float*, kBatch> rows{};
  std::array<float, kBatch> own{};
  for (std::size_t at = 0; at < batch.size(); ++at) {
    rows[at] = points_.values.row(batch[at]).data();
    own[at] = points_.squares[batch[at]];
  }
  kernels::dot_table(centres_, std::span(rows).first(batch.size()), points_.values.columns(), table_.data(),
                     kBatch);
  for (std::size_t centre = 0; centre < centres_.size(); ++centre) {
    float* row = table_.row(centre).data();
    const float square = squares_[centre];
    for (std::size_t at = 0; at < batch.size(); ++at)
      row[at] = std::max(0.0F, own[at] + square - 2 * row[at]);
  }
  return table_;
}

}  // namespace amble
