#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "amble/search.h"

namespace amble {

inline constexpr auto kBetter = [](const Neighbour& first, const Neighbour& second) {
  return first.score != second.score ? first.score > second.score : first.node < second.node;
};

/// The k best of what is offered. The order is total, so it does not matter which thread saw what.
class Best {
 public:
  static constexpr float kAny = std::numeric_limits<float>::lowest();

  /// k is at least 1.
  explicit Best(std::size_t k) : k_(k) {}

  /// A score that an offer has to reach.
  float bar() const { return bar_; }
  void offer(Neighbour neighbour) {
    if (neighbour.score < bar_) return;
    if (kept_.empty()) kept_.reserve(2 * std::min<std::size_t>(k_, 256));
    kept_.push_back(neighbour);
    if (kept_.size() >= 2 * k_) trim();
  }
  void merge(const Best& other) {
    for (const Neighbour& neighbour : other.kept_) offer(neighbour);
  }
  std::vector<Neighbour> sorted() && {
    if (kept_.size() > k_) trim();
    std::ranges::sort(kept_, kBetter);
    return {kept_.begin(), kept_.end()};
  }

 private:
  /// Dropping the worse half now and then is quicker than keeping a heap.
  void trim() {
    std::ranges::nth_element(kept_, kept_.begin() + static_cast<std::ptrdiff_t>(k_ - 1), kBetter);
    kept_.resize(k_);
    bar_ = kept_.back().score;
  }

  std::size_t k_;
  float bar_ = kAny;
  std::vector<Neighbour> kept_;
};

}  // namespace amble
