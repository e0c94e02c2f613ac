#include "eval/kmeans.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "kernels/dense.h"
#include "search/row_products.h"

namespace amble {
namespace {

// scikit-learn's rules for stopping. The tolerance is a share of the mean variance of a column.
constexpr int kMostIterations = 300;
constexpr double kTolerance = 1e-4;
constexpr std::uint32_t kNoCluster = std::numeric_limits<std::uint32_t>::max();

float square_of(std::span<const float> vector) {
  return kernels::dot(vector.data(), vector.data(), vector.size());
}

void standardize(Matrix& points) {
  const auto count = static_cast<double>(points.rows());
  std::vector<double> means(points.columns());
  const auto for_each_value = [&](const auto& visit) {
    for (std::size_t row = 0; row < points.rows(); ++row) {
      for (std::size_t column = 0; column < means.size(); ++column)
        visit(points.row(row)[column], means[column]);
    }
  };
  for_each_value([&](float value, double& mean) { mean += value / count; });
  double squares = 0;
  for_each_value([&](float value, double mean) { squares += (value - mean) * (value - mean); });
  const double scale = squares > 0 ? std::sqrt(count / squares) : 0;
  for_each_value([&](float& value, double mean) { value = static_cast<float>((value - mean) * scale); });
}

}  // namespace

/// The sums of the clusters' points. Late in a run few points move, and only those are touched.
class KMeans::Centres {
 public:
  Centres(const Matrix& points, std::size_t k)
      : points_(points), clusters_(points.rows(), kNoCluster), sums_(k * points.columns()), sizes_(k) {}

  void assign(std::size_t point, std::uint32_t cluster) {
    if (clusters_[point] == cluster) return;
    if (clusters_[point] != kNoCluster) add(point, -1);
    clusters_[point] = cluster;
    add(point, 1);
  }

  /// Gives each empty cluster the point that is farthest from its own centre.
  void fill_empty(std::span<float> distances) {
    for (std::uint32_t cluster = 0; cluster < sizes_.size(); ++cluster) {
      if (sizes_[cluster] > 0) continue;
      const auto farthest = std::ranges::max_element(distances);
      if (*farthest <= kTolerance) return;
      assign(static_cast<std::size_t>(farthest - distances.begin()), cluster);
      *farthest = 0;
    }
  }

  /// Moves each centre to its cluster's mean, and returns the sum of the squared moves.
  double move(Matrix& centres) const {
    double moved = 0;
    for (std::size_t at = 0; at < centres.size(); ++at) {
      const double size = sizes_[at / centres.columns()];
      if (size == 0) continue;
      const auto mean = static_cast<float>(sums_[at] / size);
      moved += std::pow(mean - std::exchange(centres.values()[at], mean), 2);
    }
    return moved;
  }

  std::vector<std::uint32_t> clusters() && { return std::move(clusters_); }

 private:
  void add(std::size_t point, double sign) {
    sizes_[clusters_[point]] += sign;
    double* sum = &sums_[clusters_[point] * points_.columns()];
    for (const float value : points_.row(point)) *sum++ += sign * value;
  }

  const Matrix& points_;
  std::vector<std::uint32_t> clusters_;
  std::vector<double> sums_;
  std::vector<double> sizes_;
};

KMeans::KMeans(Matrix points) : points_(std::move(points)) {
  standardize(points_);
  for (std::size_t point = 0; point < points_.rows(); ++point) {
    rows_.push_back(points_.row(point).data());
    squares_.push_back(square_of(points_.row(point)));
  }
}

void KMeans::for_each_point(const Matrix& centres, const auto& visit) const {
  const RowProducts products(centres);
  std::vector<float> squares(centres.rows());
  for (std::size_t centre = 0; centre < squares.size(); ++centre)
    squares[centre] = square_of(centres.row(centre));
  Array<float> batch;
  for (std::size_t first = 0; first < rows_.size(); first += RowProducts::kBatch) {
    const std::size_t count = std::min(RowProducts::kBatch, rows_.size() - first);
    products.of(std::span(rows_).subspan(first, count), batch);
    for (std::size_t row = 0; row < count; ++row) {
      const std::span distances(&batch[row * products.stride()], squares.size());
      const float own = squares_[first + row];
      for (std::size_t centre = 0; centre < squares.size(); ++centre) {
        distances[centre] = std::max(0.0F, own + squares[centre] - 2 * distances[centre]);
      }
      visit(first + row, distances);
    }
  }
}

Matrix KMeans::first_centres(std::size_t k, Random& random, const Control& control) const {
  const std::size_t count = points_.rows();
  Matrix centres(k, points_.columns());
  std::vector<float> nearest(count, std::numeric_limits<float>::max());
  std::vector<double> cumulative(count);
  std::iota(cumulative.begin(), cumulative.end(), 1);
  for (std::size_t centre = 0; centre < k; ++centre) {
    control.throw_if_cancelled();
    Matrix candidates(centre == 0 ? 1 : 2 + static_cast<std::size_t>(std::log(k)), points_.columns());
    for (std::size_t trial = 0; trial < candidates.rows(); ++trial) {
      const auto drawn =
          std::upper_bound(cumulative.begin(), cumulative.end() - 1, random.fine_unit() * cumulative.back());
      std::ranges::copy(points_.row(drawn - cumulative.begin()), candidates.row(trial).begin());
    }
    Matrix nearest_with(candidates.rows(), count);
    std::vector<double> potentials(candidates.rows());
    for_each_point(candidates, [&](std::size_t point, std::span<const float> distances) {
      for (std::size_t trial = 0; trial < distances.size(); ++trial) {
        potentials[trial] += nearest_with.row(trial)[point] = std::min(nearest[point], distances[trial]);
      }
    });
    const auto best = static_cast<std::size_t>(std::ranges::min_element(potentials) - potentials.begin());
    std::ranges::copy(candidates.row(best), centres.row(centre).begin());
    std::ranges::copy(nearest_with.row(best), nearest.begin());
    std::inclusive_scan(nearest.begin(), nearest.end(), cumulative.begin(), std::plus(), 0.0);
  }
  return centres;
}

Partition KMeans::run(std::size_t k, Random random, const Control& control) const {
  Matrix centres = first_centres(k, random, control);
  Centres sums(points_, k);
  std::vector<float> to_own_centre(points_.rows());
  const auto assign_all = [&] {
    control.throw_if_cancelled();
    for_each_point(centres, [&](std::size_t point, std::span<const float> distances) {
      const auto nearest = std::ranges::min_element(distances);
      to_own_centre[point] = *nearest;
      sums.assign(point, static_cast<std::uint32_t>(nearest - distances.begin()));
    });
  };
  assign_all();
  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    sums.fill_empty(to_own_centre);
    const double moved = sums.move(centres);
    assign_all();
    if (moved <= kTolerance / static_cast<double>(points_.columns())) break;
  }
  return {std::move(sums).clusters(), std::accumulate(to_own_centre.begin(), to_own_centre.end(), 0.0)};
}

}  // namespace amble
