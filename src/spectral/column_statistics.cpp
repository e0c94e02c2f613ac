#include "spectral/column_statistics.h"

#include <algorithm>
#include <cmath>

namespace amble {

bool ColumnStatistics::has_heavy_tail() const {
  // A normal distribution's is 3, and an exponential one's 9.
  constexpr double kMostKurtosis = 10;
  return fourth_powers > kMostKurtosis * known * std::pow(spread, 4);
}

std::vector<ColumnStatistics> column_statistics(const Features& features) {
  const auto holders = static_cast<double>(std::ranges::count(features.held, 1));
  std::vector<ColumnStatistics> columns(features.columns.size(), {.known = holders});
  const auto for_each_entry = [&](auto visit) {
    for (std::size_t at = 0; at < features.values.size(); ++at)
      visit(columns[features.indices[at]], features.values[at]);
  };
  for_each_entry([](ColumnStatistics& column, float value) {
    if (std::isnan(value)) {
      --column.known;
      return;
    }
    ++column.nonzero;
    column.least = std::min(column.least, value);
    column.most = std::max(column.most, value);
    column.mean += value;
  });
  for (ColumnStatistics& column : columns) {
    column.mean /= std::max(column.known, 1.0);
    column.spread = (column.known - column.nonzero) * column.mean * column.mean;
    column.fourth_powers = column.spread * column.mean * column.mean;
  }
  for_each_entry([](ColumnStatistics& column, float value) {
    if (std::isnan(value)) return;
    const double square = (value - column.mean) * (value - column.mean);
    column.spread += square;
    column.fourth_powers += square * square;
  });
  for (ColumnStatistics& column : columns)
    column.spread = std::sqrt(column.spread / std::max(column.known, 1.0));
  return columns;
}

}  // namespace amble
