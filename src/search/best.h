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

  explicit Best(std::size_t k) : k_(k) {}

  /// The score that an offer has to reach.
  float bar() const { return bar_; }
  void offer(Neighbour neighbour) {
    if (neighbour.score < bar_) return;
    heap_.push_back(neighbour);
    std::ranges::push_heap(heap_, kBetter);
    if (heap_.size() <= k_) return;
    std::ranges::pop_heap(heap_, kBetter);
    heap_.pop_back();
    bar_ = heap_.front().score;
  }
  void merge(const Best& other) {
    for (const Neighbour& neighbour : other.heap_) offer(neighbour);
  }
  std::size_t size() const { return heap_.size(); }
  std::vector<Neighbour> sorted() && {
    std::ranges::sort_heap(heap_, kBetter);
    return std::move(heap_);
  }

 private:
  std::size_t k_;
  float bar_ = kAny;
  /// The worst is on top.
  std::vector<Neighbour> heap_;
};

}  // namespace amble
