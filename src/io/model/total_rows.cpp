#include "io/model/total_rows.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <array>

namespace amble {

bool is_total_label(std::string_view cell) {
  constexpr std::array<std::string_view, 16> kLabels = {
      "total",          "totals", "grand total", "sum",           "all",   "summe", "gesamt", "ergebnis",
      "gesamtergebnis", "totale", "totaal",      "total général", "Итого", "合计",  "总计",   "合計"};
  if (cell.ends_with(':')) cell.remove_suffix(1);
  return std::ranges::any_of(kLabels, [&](std::string_view label) {
    return absl::EqualsIgnoreCase({cell.data(), cell.size()}, {label.data(), label.size()});
  });
}

void ColumnSums::add(std::span<const float> row) {
  for (std::size_t column = 0; column < row.size(); ++column) sums_[column] += row[column];
  ++rows_;
}

// |row - sums| <= tolerance |sums|. The sum of one row is only its twin.
bool ColumnSums::match(std::span<const float> row) const {
  constexpr double kTolerance = 0.1;
  double squared_error = 0;
  double squared_length = 0;
  for (std::size_t column = 0; column < row.size(); ++column) {
    squared_error += (row[column] - sums_[column]) * (row[column] - sums_[column]);
    squared_length += sums_[column] * sums_[column];
  }
  return rows_ > 1 && squared_error <= kTolerance * kTolerance * squared_length;
}

}  // namespace amble
