#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "eval/kmeans.h"

namespace amble {
namespace {

/// One start. For each centre it draws some candidates, and keeps the one that brings the points nearest.
class Start {
 public:
  Start(const Points& points, std::size_t k, std::size_t most_trials, Random random)
      : points_(points),
        random_(random),
        centres_(k, points.values.columns()),
        nearest_(points.size(), std::numeric_limits<float>::max()),
        cumulative_(points.size()),
        nearest_with_(most_trials, points.size()) {
    std::iota(cumulative_.begin(), cumulative_.end(), 1);
  }

  void draw(std::span<float> candidate) {
    const auto drawn = std::upper_bound(cumulative_.begin(), cumulative_.end() - 1,
                                        random_.fine_unit() * cumulative_.back());
    drawn_.push_back(static_cast<std::size_t>(drawn - cumulative_.begin()));
    potentials_.push_back(0);
    std::ranges::copy(points_.values.row(drawn_.back()), candidate.begin());
  }

  /// Takes a candidate's squared distances to the points from `first` on.
  void weigh(std::size_t trial, std::size_t first, std::span<const float> distances) {
    float* with = &nearest_with_.row(trial)[first];
    std::transform(distances.begin(), distances.end(), &nearest_[first], with,
                   [](float one, float other) { return std::min(one, other); });
    potentials_[trial] += std::reduce(with, with + distances.size());
  }

  void choose(std::size_t centre) {
    const auto best = static_cast<std::size_t>(std::ranges::min_element(potentials_) - potentials_.begin());
    std::ranges::copy(points_.values.row(drawn_[best]), centres_.row(centre).begin());
    std::ranges::copy(nearest_with_.row(best), nearest_.begin());
    std::inclusive_scan(nearest_.begin(), nearest_.end(), cumulative_.begin(), std::plus(), 0.0);
    drawn_.clear();
    potentials_.clear();
  }

  Matrix centres() && { return std::move(centres_); }

 private:
  const Points& points_;
  Random random_;
  Matrix centres_;
  std::vector<float> nearest_;
  std::vector<double> cumulative_;
  /// For each candidate: its point, what nearest_ would be with it, and the sum of that.
  std::vector<std::size_t> drawn_;
  Matrix nearest_with_;
  std::vector<double> potentials_;
};

}  // namespace

std::vector<Matrix> k_means_plus_plus(const Points& points, std::size_t k, std::span<const Random> randoms,
                                      const Control& control) {
  const std::size_t most_trials = 2 + static_cast<std::size_t>(std::log(k));
  std::vector<Start> starts;
  starts.reserve(randoms.size());
  for (const Random& random : randoms) starts.emplace_back(points, k, most_trials, random);
  std::vector<std::uint32_t> all(points.size());
  std::iota(all.begin(), all.end(), 0);
  for (std::size_t centre = 0; centre < k; ++centre) {
    control.throw_if_cancelled();
    const std::size_t trials = centre == 0 ? 1 : most_trials;
    Matrix candidates(starts.size() * trials, points.values.columns());
    for (std::size_t row = 0; row < candidates.rows(); ++row) starts[row / trials].draw(candidates.row(row));
    Distances distances(points, candidates);
    for (std::size_t first = 0; first < all.size(); first += Distances::kBatch) {
      const auto batch = std::span(all).subspan(first, std::min(Distances::kBatch, all.size() - first));
      const Matrix& table = distances.to(batch);
      for (std::size_t row = 0; row < table.rows(); ++row) {
        starts[row / trials].weigh(row % trials, first, table.row(row).first(batch.size()));
      }
    }
    for (Start& start : starts) start.choose(centre);
  }
  std::vector<Matrix> centres(starts.size());
  std::ranges::transform(starts, centres.begin(), [](Start& start) { return std::move(start).centres(); });
  return centres;
}

}  // namespace amble
