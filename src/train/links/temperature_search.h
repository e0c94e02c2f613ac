#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

namespace amble {

/// Climbs a ladder of temperatures until the quality falls on both sides. A low one lets the model tell fine
/// differences, and learn the links by heart; the best are about .07 for knowledge graphs, and .1 to .25 for
/// purchases, votes and citations.
class TemperatureSearch {
 public:
  static constexpr std::size_t kRungs = 7;
  static constexpr std::size_t kMostTrials = 5;

  /// One for each rung, and 0 until it has been tried. It borrows them.
  explicit TemperatureSearch(std::span<float> qualities) : qualities_(qualities) {}

  static float temperature(double rung) { return static_cast<float>(kLowest * std::pow(kRatio, rung)); }

  /// The rung to try; empty when the search is over.
  std::optional<std::size_t> next() const {
    const std::size_t top = best_rung();
    if (qualities_[top] == 0) return top;
    if (top + 1 < kRungs && qualities_[top + 1] == 0) return top + 1;
    if (top > 0 && qualities_[top - 1] == 0) return top - 1;
    return std::nullopt;
  }

  /// At the top of the parabola through the best rung and its neighbours.
  float best() const {
    const std::size_t top = best_rung();
    if (top == 0 || top + 1 == kRungs || next()) return temperature(static_cast<double>(top));
    const double below = qualities_[top] - qualities_[top - 1];
    const double above = qualities_[top] - qualities_[top + 1];
    return temperature(static_cast<double>(top) +
                       (below + above > 0 ? (below - above) / (below + above) / 2 : 0));
  }

 private:
  static constexpr double kLowest = 0.035;
  static constexpr double kRatio = 1.45;
  static constexpr std::size_t kFirstRung = 3;

  std::size_t best_rung() const {
    const auto top = std::ranges::max_element(qualities_);
    return *top == qualities_[kFirstRung] ? kFirstRung : static_cast<std::size_t>(top - qualities_.begin());
  }

  std::span<float> qualities_;
};

}  // namespace amble
