#pragma once

#include <span>
#include <vector>

namespace amble {

/// Encodes the numbers of one column, whatever their scale or tail, by their rank among its values. The rank
/// is spread over a few overlapping bumps, so that near ranks are alike and a linear model can see
/// thresholds.
class RankBumps {
 public:
  /// `values` are all of the column's, or a sample of them, without gaps.
  explicit RankBumps(std::vector<float> values);

  /// From 0 to 1. Equal values share their middle rank.
  float rank(float value) const;
  /// Fills each of the bumps, which are then of unit length together.
  void encode(float value, std::span<float> bumps) const;

 private:
  /// In rising order, and evenly spaced in rank.
  std::vector<float> quantiles_;
};

}  // namespace amble
