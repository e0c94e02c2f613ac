#pragma once

#include <limits>
#include <optional>
#include <set>
#include <string_view>

#include "io/graph/sample.h"

namespace amble {

/// The range of some numbers, and what that suggests.
struct NumberRange {
  double least = std::numeric_limits<double>::infinity();
  double most = -std::numeric_limits<double>::infinity();
  bool whole = true;
  bool halves = true;

  void add(double number);
  void add(const NumberRange& other);
  bool within(double low, double high) const { return least >= low && most <= high; }
  /// From 1973 to 2100, in seconds, milliseconds, microseconds or nanoseconds.
  bool like_timestamps() const { return timestamp_seconds() > 0; }
  /// The length of that unit; 0 if they are not like time stamps.
  double timestamp_seconds() const;
  bool like_years() const { return within(1800, 2100); }
  /// Years, or days as in 20240131.
  bool like_dates() const;
  /// Stars or points, up to 10.
  bool like_ratings() const { return halves && within(0.5, 10) && least < most; }
};

/// What the first rows hold in one column. It refers to their text.
struct ColumnProfile {
  ColumnProfile(Sample rows, std::size_t column);

  /// The distinct values. Empty cells do not count, here or below.
  std::set<std::string_view> values;
  std::size_t filled = 0;
  /// Each is false for an empty column.
  bool numeric = false;
  bool yes_or_no = false;
  /// Dates or times of day, written out.
  bool dates = false;
  /// Only if it is numeric.
  NumberRange range;

  std::size_t distinct() const { return values.size(); }
  bool unique() const { return filled > 0 && distinct() == filled; }
  /// Whether a value comes twice or more on average, as ids and categories do.
  bool repeats() const { return 2 * distinct() <= filled; }
  bool whole() const { return numeric && range.whole; }
  bool fractions() const { return numeric && !range.whole; }
  /// Dates, or time stamps that lie closer together than large ids do.
  bool times() const { return dates || (numeric && range.like_timestamps() && range.most < 2 * range.least); }
  bool overlaps(const ColumnProfile& other) const;
  /// Whether the cells are lists, as "tea; jam" and "[4, 7]" are, and "Bergen, Norway" is not.
  bool holds_lists() const;
};

/// 1 and 0, true and false, yes and no, or their first letters; unset for anything else.
std::optional<bool> parse_yes_or_no(std::string_view cell);

/// The cell with each run of digits as one 0: "n0" for "n17".
std::string shape_of(std::string_view cell);

}  // namespace amble
