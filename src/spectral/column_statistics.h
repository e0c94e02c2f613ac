#pragma once

#include <limits>
#include <vector>

#include "amble/graph.h"

namespace amble {

/// Of one column of features.
struct ColumnStatistics {
  /// The holders whose cell is no gap, and those of them whose cell is not 0.
  double known = 0;
  double nonzero = 0;
  /// Of those that are not 0.
  float least = std::numeric_limits<float>::max();
  float most = std::numeric_limits<float>::lowest();
  double mean = 0;
  double spread = 0;
  /// The sum of the fourth powers of the distances from the mean.
  double fourth_powers = 0;

  bool is_constant() const { return nonzero == 0 || (least == most && nonzero == known); }
  /// It has one value besides 0, as the column of a category has.
  bool is_indicator() const { return least == most; }
  /// A few outliers make most of its spread.
  bool has_heavy_tail() const;
};

std::vector<ColumnStatistics> column_statistics(const Features& features);

}  // namespace amble
