#pragma once

#include <optional>
#include <string>

#include "io/graph/table_source.h"

namespace amble {

/// Reads one column's cells as numbers: with a decimal point or comma, with groups of thousands, or as the
/// 'weight' in one of NetworkX's dictionaries.
class WeightParser {
 public:
  /// `decimal` is the option of that name.
  WeightParser(const Layout& layout, std::size_t column, const std::optional<std::string>& decimal);

  /// Throws InputError, without a place.
  double parse(const Cell& cell) const;
  /// Unset for text that is no number. `subject` starts the errors: "the weight".
  std::optional<double> parse_if_number(std::string_view text, std::string_view subject) const;
  bool has_decimal_comma() const { return mark_ == ','; }

 private:
  double parse_text(std::string_view text) const;

  /// Unset until the option or a number that can be read only one way settles it.
  std::optional<char> mark_;
};

}  // namespace amble
