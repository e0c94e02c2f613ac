#include "eval/kmeans.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "kernels/dense.h"

namespace amble {
namespace {

// scikit-learn's rules for stopping. The tolerance is a share of the mean variance of a column.
constexpr int kMostIterations = 300;
constexpr double kTolerance = 1e-4;
constexpr std::uint32_t kNoCluster = std::numeric_limits<std::uint32_t>::max();
constexpr float kFar = std::numeric_limits<float>::max();
constexpr std::size_t kBatch = Distances::kBatch;

/// One run. Late in it the centres move little, and only points near a border are looked at.
class Lloyd {
 public:
  Lloyd(const Points& points, Matrix centres)
      : points_(points),
        centres_(std::move(centres)),
        clusters_(points.size(), kNoCluster),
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
    double inertia = std::accumulate(points_.squares.begin(), points_.squares.end(), 0.0);
    for (std::size_t at = 0; at < sums_.size(); ++at) {
      const double centre = centres_.values()[at];
      inertia += centre * (static_cast<double>(sizes_[at / centres_.columns()]) * centre - 2 * sums_[at]);
    }
    return {std::move(clusters_), std::max(inertia, 0.0), std::move(centres_)};
  }

 private:
  void assign_all() {
    std::iota(doubtful_.begin(), doubtful_.end(), 0);
    assign(doubtful_);
  }

  void assign(std::span<const std::uint32_t> listed) {
    Distances distances(points_, centres_);
    for (std::size_t first = 0; first < listed.size(); first += kBatch) {
      const auto some = listed.subspan(first, std::min(kBatch, listed.size() - first));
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
    const float* values = points_.values.row(point).data();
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

  const Points& points_;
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

}  // namespace

Partition k_means(const Points& points, Matrix centres, const Control& control) {
  Lloyd lloyd(points, std::move(centres));
  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    control.throw_if_cancelled();
    if (lloyd.step() <= kTolerance / static_cast<double>(points.dimensions)) break;
  }
  return std::move(lloyd).finish();
}

}  // namespace amble
