#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace amble {

/// Whether a spreadsheet or pandas would put this label before a row of totals.
bool is_total_label(std::string_view cell);

/// The sums of a table's columns so far. They tell a row of totals from a node or a word called "total".
class ColumnSums {
 public:
  explicit ColumnSums(std::size_t columns) : sums_(columns) {}

  void add(std::span<const float> row);
  /// Whether the row holds the sums, up to the rounding of a spreadsheet's display.
  bool match(std::span<const float> row) const;

 private:
  std::vector<double> sums_;
  std::size_t rows_ = 0;
};

}  // namespace amble
