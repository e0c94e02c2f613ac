#include "eval/kmeans.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "kernels/dense.h"
#include "kernels/nearness.h"

namespace amble {
namespace {

// scikit-learn's rules for stopping. The tolerance is a share of the mean variance of a column.
constexpr int kMostIterations = 300;
constexpr double kTolerance = 1e-4;
constexpr std::uint32_t kNoCluster = std::numeric_limits<std::uint32_t>::max();
constexpr float kFar = std::numeric_limits<float>::max();
constexpr std::size_t kBatch = 128;

float square_of(std::span<const float> vector) {
  return kernels::dot(vector.data(), vector.data(), vector.size());
}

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

/// The squared distances from a few centres to up to kBatch points at a time.
class KMeans::Distances {
 public:
  Distances(const KMeans& owner, const Matrix& centres) : owner_(owner), table_(centres.rows(), kBatch) {
    for (std::size_t centre = 0; centre < centres.rows(); ++centre) {
      centres_.push_back(centres.row(centre).data());
      squares_.push_back(square_of(centres.row(centre)));
    }
  }

  /// A row for each centre, and a column for each of the points.
  const Matrix& to(std::span<const std::uint32_t> points) {
    std::array<const float*, kBatch> rows{};
    std::array<float, kBatch> own{};
    for (std::size_t at = 0; at < points.size(); ++at) {
      rows[at] = owner_.points_.row(points[at]).data();
      own[at] = owner_.squares_[points[at]];
    }
    kernels::dot_table(centres_, std::span(rows).first(points.size()), owner_.points_.columns(),
                       table_.data(), kBatch);
    for (std::size_t centre = 0; centre < centres_.size(); ++centre) {
      float* row = table_.row(centre).data();
      const float square = squares_[centre];
      for (std::size_t at = 0; at < points.size(); ++at)
        row[at] = std::max(0.0F, own[at] + square - 2 * row[at]);
    }
    return table_;
  }

 private:
  const KMeans& owner_;
  std::vector<const float*> centres_;
  std::vector<float> squares_;
  Matrix table_;
};

/// One run. Late in it the centres move little, and only points near a border are looked at.
class KMeans::Lloyd {
 public:
  Lloyd(const KMeans& owner, Matrix centres)
      : owner_(owner),
        centres_(std::move(centres)),
        clusters_(owner.points_.rows(), kNoCluster),
        to_own_(clusters_.size()),
        to_others_(clusters_.size()),
        doubtful_(clusters_.size()),
        sums_(centres_.size()),
        changes_(centres_.rows(), centres_.columns()),
        sizes_(centres_.rows()) {
    assign_all();
  }

  /// Moves the centres and assigns the points to them. Returns the sum of the squared moves.
  double step() {
    if (std::ranges::count(sizes_, 0) > 0) fill_empty();
    const std::vector<float> moves = move_centres();
    const float longest = std::ranges::max(moves);
    std::size_t count = 0;
    for (std::uint32_t point = 0; point < clusters_.size(); ++point) {
      to_own_[point] += moves[clusters_[point]];
      to_others_[point] -= longest;
      doubtful_[count] = point;
      count += static_cast<std::size_t>(to_own_[point] > to_others_[point]);
    }
    assign(std::span(doubtful_).first(count));
    return std::inner_product(moves.begin(), moves.end(), moves.begin(), 0.0);
  }

  Partition finish() && {
    add_changes();
    double inertia = std::accumulate(owner_.squares_.begin(), owner_.squares_.end(), 0.0);
    for (std::size_t at = 0; at < sums_.size(); ++at) {
      const double centre = centres_.values()[at];
      inertia += centre * (static_cast<double>(sizes_[at / centres_.columns()]) * centre - 2 * sums_[at]);
    }
    return {std::move(clusters_), std::max(inertia, 0.0)};
  }

 private:
  void assign_all() {
    std::iota(doubtful_.begin(), doubtful_.end(), 0);
    assign(doubtful_);
  }

  void assign(std::span<const std::uint32_t> points) {
    Distances distances(owner_, centres_);
    for (std::size_t first = 0; first < points.size(); first += kBatch) {
      const auto some = points.subspan(first, std::min(kBatch, points.size() - first));
      const Matrix& table = distances.to(some);
      std::array<float, kBatch> least{};
      std::array<float, kBatch> second{};
      std::array<std::uint32_t, kBatch> nearest{};
      least.fill(kFar);
      second.fill(kFar);
      for (std::uint32_t centre = 0; centre < table.rows(); ++centre) {
        const float* row = table.row(centre).data();
        for (std::size_t at = 0; at < kBatch; ++at) {
          const float square = row[at];
          const float so_far = least[at];
          const float runner_up = second[at];
          nearest[at] += (centre - nearest[at]) & -static_cast<std::uint32_t>(square < so_far);
          second[at] = std::min(runner_up, std::max(so_far, square));
          least[at] = std::min(so_far, square);
        }
      }
      for (std::size_t at = 0; at < some.size(); ++at) {
        to_own_[some[at]] = std::sqrt(least[at]);
        to_others_[some[at]] = std::sqrt(second[at]);
        if (clusters_[some[at]] != nearest[at]) transfer(some[at], nearest[at]);
      }
    }
  }

  void transfer(std::size_t point, std::uint32_t cluster) {
    constexpr std::size_t kMostInFloats = 4096;
    const float* values = owner_.points_.row(point).data();
    if (const std::uint32_t old = std::exchange(clusters_[point], cluster); old != kNoCluster) {
      --sizes_[old];
      kernels::add_scaled(values, -1, changes_.columns(), changes_.row(old).data());
    }
    ++sizes_[cluster];
    kernels::add_scaled(values, 1, changes_.columns(), changes_.row(cluster).data());
    if (++transfers_ % kMostInFloats == 0) add_changes();
  }

  void add_changes() {
    for (std::size_t at = 0; at < sums_.size(); ++at) sums_[at] += std::exchange(changes_.values()[at], 0.0F);
  }

  /// Gives each empty cluster the point that is farthest from its own centre.
  void fill_empty() {
    assign_all();
    for (std::uint32_t cluster = 0; cluster < sizes_.size(); ++cluster) {
      if (sizes_[cluster] > 0) continue;
      const auto point = static_cast<std::size_t>(std::ranges::max_element(to_own_) - to_own_.begin());
      if (to_own_[point] * to_own_[point] <= kTolerance) return;
      transfer(point, cluster);
      to_own_[point] = 0;
      to_others_[point] = -kFar;
    }
  }

  /// To their clusters' means. Returns how far each moved.
  std::vector<float> move_centres() {
    add_changes();
    std::vector<float> moves(sizes_.size());
    std::vector<float> shift(centres_.columns());
    for (std::size_t centre = 0; centre < sizes_.size(); ++centre) {
      if (sizes_[centre] == 0) continue;
      const double share = 1 / static_cast<double>(sizes_[centre]);
      for (std::size_t column = 0; column < shift.size(); ++column) {
        const auto mean = static_cast<float>(sums_[centre * shift.size() + column] * share);
        shift[column] = mean - std::exchange(centres_.row(centre)[column], mean);
      }
      moves[centre] = std::sqrt(square_of(shift));
    }
    return moves;
  }

  const KMeans& owner_;
  Matrix centres_;
  std::vector<std::uint32_t> clusters_;
  /// For each point, an upper bound of the distance to its centre, and a lower one of that to any other.
  std::vector<float> to_own_;
  std::vector<float> to_others_;
  std::vector<std::uint32_t> doubtful_;
  /// A cluster's points add up to its sums and its latest changes, which are quicker to add to.
  std::vector<double> sums_;
  Matrix changes_;
  std::vector<std::size_t> sizes_;
  std::size_t transfers_ = 0;
};

KMeans::KMeans(const Matrix& vectors, std::span<const std::uint32_t> rows)
    : dimensions_(vectors.columns()), points_(standardized(vectors, rows)) {
  for (std::size_t point = 0; point < points_.rows(); ++point)
    squares_.push_back(square_of(points_.row(point)));
}

Matrix KMeans::first_centres(std::size_t k, Random& random, const Control& control) const {
  const std::size_t count = points_.rows();
  Matrix centres(k, points_.columns());
  std::vector<std::uint32_t> all(count);
  std::iota(all.begin(), all.end(), 0);
  std::vector<float> nearest(count, kFar);
  std::vector<double> cumulative(count);
  std::iota(cumulative.begin(), cumulative.end(), 1);
  Matrix nearest_with(2 + static_cast<std::size_t>(std::log(k)), count);
  for (std::size_t centre = 0; centre < k; ++centre) {
    control.throw_if_cancelled();
    Matrix candidates(centre == 0 ? 1 : nearest_with.rows(), points_.columns());
    for (std::size_t trial = 0; trial < candidates.rows(); ++trial) {
      const auto drawn =
          std::upper_bound(cumulative.begin(), cumulative.end() - 1, random.fine_unit() * cumulative.back());
      std::ranges::copy(points_.row(drawn - cumulative.begin()), candidates.row(trial).begin());
    }
    Distances distances(*this, candidates);
    std::vector<double> potentials(candidates.rows());
    for (std::size_t first = 0; first < count; first += kBatch) {
      const std::size_t size = std::min(kBatch, count - first);
      const Matrix& table = distances.to(std::span(all).subspan(first, size));
      for (std::size_t trial = 0; trial < table.rows(); ++trial) {
        float* with = &nearest_with.row(trial)[first];
        std::transform(&nearest[first], &nearest[first] + size, table.row(trial).data(), with,
                       [](float one, float other) { return std::min(one, other); });
        potentials[trial] += std::reduce(with, with + size);
      }
    }
    const auto best = static_cast<std::size_t>(std::ranges::min_element(potentials) - potentials.begin());
    std::ranges::copy(candidates.row(best), centres.row(centre).begin());
    std::ranges::copy(nearest_with.row(best), nearest.begin());
    std::inclusive_scan(nearest.begin(), nearest.end(), cumulative.begin(), std::plus(), 0.0);
  }
  return centres;
}

Partition KMeans::run(std::size_t k, Random random, const Control& control) const {
  Lloyd lloyd(*this, first_centres(k, random, control));
  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    control.throw_if_cancelled();
    if (lloyd.step() <= kTolerance / static_cast<double>(dimensions_)) break;
  }
  return std::move(lloyd).finish();
}

}  // namespace amble
