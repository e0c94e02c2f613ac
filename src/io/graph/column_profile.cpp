#include "io/graph/column_profile.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace amble {
namespace {

/// 2024-01-31, 31.01.2024 or 1/31/24, whatever follows a blank or a T; or 09:30:00.
bool is_date(std::string_view cell) {
  const std::string_view day = cell.substr(0, cell.find_first_of(" T"));
  const std::string shape = shape_of(day);
  if (shape == "0/0/0" || shape == "0:0:0") return true;
  if (shape != "0-0-0" && shape != "0.0.0") return false;
  const auto is_year = [](std::string_view part) {
    return part.size() == 4 && (part.starts_with("19") || part.starts_with("20"));
  };
  return is_year(day.substr(0, day.find(shape[1]))) || is_year(day.substr(day.rfind(shape[1]) + 1));
}

}  // namespace

void NumberRange::add(double number) {
  least = std::min(least, number);
  most = std::max(most, number);
  if (std::trunc(number) == number) return;
  whole = false;
  halves = halves && std::trunc(2 * number) == 2 * number;
}

void NumberRange::add(const NumberRange& other) {
  least = std::min(least, other.least);
  most = std::max(most, other.most);
  whole &= other.whole;
  halves &= other.halves;
}

double NumberRange::timestamp_seconds() const {
  for (const double per_second : {1.0, 1e3, 1e6, 1e9}) {
    if (within(1e8 * per_second, 4.2e9 * per_second)) return 1 / per_second;
  }
  return 0;
}

bool NumberRange::like_dates() const {
  return whole && (like_years() || within(1900'01'01, 2100'12'31));
}

ColumnProfile::ColumnProfile(Sample rows, std::size_t column) {
  for (const SampleRow& row : rows) {
    if (row.cell(column).empty() || row.marked) continue;
    values.insert(row.cell(column));
    ++filled;
  }
  if (filled == 0) return;
  // A word for a missing number does not make a column text.
  numeric = !std::ranges::all_of(values, is_missing_number) &&
            std::ranges::all_of(values, [&](std::string_view value) {
              return is_numeric(value) || is_missing_number(value);
            });
  yes_or_no =
      std::ranges::all_of(values, [](std::string_view value) { return parse_yes_or_no(value).has_value(); });
  dates = std::ranges::all_of(values, is_date);
  for (const std::string_view value : values) {
    if (const std::optional<double> number = numeric ? numeric_value(value) : std::nullopt)
      range.add(*number);
  }
}

bool ColumnProfile::overlaps(const ColumnProfile& other) const {
  return std::ranges::any_of(values, [&](std::string_view value) { return other.values.contains(value); });
}

bool ColumnProfile::holds_lists() const {
  // Semicolons are rare in names. The parts of a name keep their places, and a list's items do not.
  const auto separates_lists = [&](char separator) {
    std::map<absl::string_view, std::set<std::size_t>> places;
    std::set<std::size_t> lengths;
    std::size_t lists = 0;
    bool bracketed = true;
    for (const std::string_view value : values) {
      const std::vector<absl::string_view> items =
          absl::StrSplit(absl::string_view(value.data(), value.size()), separator, absl::SkipWhitespace());
      for (std::size_t place = 0; place < items.size(); ++place)
        places[absl::StripAsciiWhitespace(items[place])].insert(place);
      lengths.insert(items.size());
      lists += items.size() > 1 ? 1 : 0;
      bracketed &= value.starts_with('[') || value.starts_with('{');
    }
    const auto moved = static_cast<std::size_t>(
        std::ranges::count_if(places, [](const auto& item) { return item.second.size() > 1; }));
    return lists > 1 && 4 * lists >= distinct() &&
           (bracketed || separator == ';' || (separator == '|' && lengths.size() > 1) ||
            4 * moved >= places.size());
  };
  return !numeric && std::ranges::any_of(std::array{';', '|', ','}, separates_lists);
}

std::optional<bool> parse_yes_or_no(std::string_view cell) {
  if (const std::optional<double> number = parse_number(cell); number == 0 || number == 1) return number == 1;
  const std::string word = absl::AsciiStrToLower(std::string(cell));
  if (word == "true" || word == "yes" || word == "t" || word == "y") return true;
  if (word == "false" || word == "no" || word == "f" || word == "n") return false;
  return std::nullopt;
}

std::string shape_of(std::string_view cell) {
  std::string shape;
  for (const char character : cell) {
    const bool digit = absl::ascii_isdigit(character);
    if (!digit || !shape.ends_with('0')) shape += digit ? '0' : character;
  }
  return shape;
}

}  // namespace amble
