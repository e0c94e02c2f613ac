#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "amble/search.h"

namespace amble {

inline constexpr auto kRanksHigher = [](const Neighbour& first, const Neighbour& second) {
  return first.score != second.score ? first.score > second.score : first.node < second.node;
};

/// The k highest scores among those offered. Equal scores go by node, so the order of the offers does not
/// matter.
class TopK {
 public:
  static constexpr float kNoThreshold = std::numeric_limits<float>::lowest();

  /// k is at least 1.
  explicit TopK(std::size_t k) : k_(k) {}

  /// A score that an offer has to reach.
  float threshold() const { return threshold_; }
  void offer(Neighbour neighbour) {
    if (!(neighbour.score >= threshold_)) return;  // NaN would upset the sorting.
    if (kept_.empty()) kept_.reserve(2 * std::min<std::size_t>(k_, 256));
    kept_.push_back(neighbour);
    if (kept_.size() >= 2 * k_) trim();
  }
  void merge(const TopK& other) {
    for (const Neighbour& neighbour : other.kept_) offer(neighbour);
  }
  std::vector<Neighbour> unsorted() && {
    if (kept_.size() > k_) trim();
    return std::move(kept_);
  }
  std::vector<Neighbour> sorted() && {
    if (kept_.size() > k_) trim();
    std::ranges::sort(kept_, kRanksHigher);
    return {kept_.begin(), kept_.end()};
  }

 private:
  /// Dropping the worse half now and then is quicker than keeping a heap.
  void trim() {
    std::ranges::nth_element(kept_, kept_.begin() + static_cast<std::ptrdiff_t>(k_ - 1), kRanksHigher);
    kept_.resize(k_);
    threshold_ = kept_.back().score;
  }

  std::size_t k_;
  float threshold_ = kNoThreshold;
  std::vector<Neighbour> kept_;
};

}  // namespace amble
