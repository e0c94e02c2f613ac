#include "eval/kmeans.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/random_matrix.h"

namespace amble {
namespace {

using Point = std::vector<double>;

Point mean_of(const Matrix& points, const auto& belongs) {
  Point mean(points.columns());
  double count = 0;
  for (std::size_t point = 0; point < points.rows(); ++point) {
    if (!belongs(point)) continue;
    std::ranges::transform(mean, points.row(point), mean.begin(), std::plus());
    ++count;
  }
  for (double& value : mean) value /= count;
  return mean;
}

double squared_distance(const Point& centre, std::span<const float> point) {
  return std::inner_product(centre.begin(), centre.end(), point.begin(), 0.0, std::plus(),
                            [](double one, double other) { return std::pow(one - other, 2); });
}

/// Points without clusters take many steps, in most of which the bounds decide.
TEST(KMeans, EndsWithEachPointNearestToItsOwnMean) {
  constexpr std::size_t kClusters = 7;
  const Matrix points = random_matrix(600, 3, 1);
  std::vector<std::uint32_t> rows(points.rows());
  std::iota(rows.begin(), rows.end(), 0);
  const Points scaled(points, rows);
  const Partition found =
      k_means(scaled, std::move(k_means_plus_plus(scaled, kClusters, std::vector{Random(1)}, {})[0]), {});
  std::vector<Point> means(kClusters);
  for (std::size_t cluster = 0; cluster < kClusters; ++cluster) {
    means[cluster] = mean_of(points, [&](std::size_t point) { return found.clusters[point] == cluster; });
  }
  const Point middle = mean_of(points, [](std::size_t /*point*/) { return true; });
  double within = 0;
  double total = 0;
  for (const std::uint32_t row : rows) {
    const auto distance = [&](const Point& mean) { return squared_distance(mean, points.row(row)); };
    EXPECT_EQ(std::ranges::min_element(means, {}, distance) - means.begin(), found.clusters[row]);
    within += distance(means[found.clusters[row]]);
    total += distance(middle);
  }
  EXPECT_NEAR(found.inertia, within / total * 600, 0.01);
}

TEST(KMeans, AStartDoesNotDependOnThoseBesideIt) {
  std::vector<std::uint32_t> rows(300);
  std::iota(rows.begin(), rows.end(), 0);
  const Points points(random_matrix(rows.size(), 21, 1), rows);
  const std::vector randoms = {Random(1), Random(2), Random(3)};
  const std::vector<Matrix> together = k_means_plus_plus(points, 5, randoms, {});
  EXPECT_TRUE(k_means_plus_plus(points, 5, std::span(randoms).last(1), {})[0] == together[2]);
  EXPECT_FALSE(together[1] == together[2]);
}

}  // namespace
}  // namespace amble
