#pragma once

#include <string_view>
#include <vector>

#include "amble/string_list.h"

namespace amble {

inline constexpr double kDaySeconds = 86400;
inline constexpr double kYearSeconds = 365.25 * kDaySeconds;

struct Times {
  /// In the order of the cells. Dates are seconds since 1970.
  std::vector<double> values;
  /// Whether the cells were dates, such as 2024-01-31 or 20240131.
  bool dates = false;
  /// The seconds in a difference of 1, for dates, time stamps and years; 0 for other numbers.
  double unit_seconds = 0;
};

/// Reads cells that are all numbers, or all dates with the year first. Throws InputError, naming `column`,
/// for anything else: 01/02/2024 has two readings.
Times parse_times(const StringList& cells, std::string_view column);

}  // namespace amble
