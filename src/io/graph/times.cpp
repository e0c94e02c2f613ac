#include "io/graph/times.h"

#include <absl/time/time.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <string>

#include "amble/error.h"
#include "base/threads.h"
#include "io/graph/column_profile.h"
#include "io/stream/rows.h"

namespace amble {
namespace {

std::optional<double> parse_date(std::string_view cell) {
  constexpr std::array kFormats = {"%E4Y-%m-%d",
                                   "%E4Y-%m-%d %H:%M:%E*S",
                                   "%E4Y-%m-%d %H:%M:%E*S %Ez",
                                   "%E4Y-%m-%d %H:%M:%E*S UTC",
                                   "%E4Y-%m-%d %H:%M",
                                   "%E4Y-%m-%d %H:%M %Ez",
                                   "%E4Y-%m"};
  constexpr std::size_t kDateLength = 10;
  std::string text(cell);
  std::ranges::replace(text, '/', '-');
  if (text.size() > kDateLength && text[kDateLength] == 'T') text[kDateLength] = ' ';
  for (const char* format : kFormats) {
    absl::Time time;
    if (absl::ParseTime(format, text, &time, nullptr)) return absl::ToDoubleSeconds(time - absl::UnixEpoch());
  }
  return std::nullopt;
}

/// 20240131, perhaps followed by the hour, the minute and the second.
std::optional<double> parse_packed_date(std::string_view cell) {
  constexpr std::size_t kDayLength = 8;
  constexpr std::size_t kSecondLength = 14;
  const bool shaped = cell.size() >= kDayLength && cell.size() <= kSecondLength && cell.size() % 2 == 0 &&
                      (cell.starts_with("19") || cell.starts_with("20"));
  if (!shaped) return std::nullopt;
  const std::string all = fmt::format("{:0<{}}", cell, kSecondLength);
  const auto part = [&](std::size_t first) { return all.substr(first, 2); };
  return parse_date(
      fmt::format("{}-{}-{} {}:{}:{}", all.substr(0, 4), part(4), part(6), part(8), part(10), part(12)));
}

/// NaN for a cell that `parse` refuses.
template <class Parse>
std::vector<double> parse_all(const StringList& cells, Parse parse) {
  std::vector<double> times(cells.size());
  parallel_for(cells.size(), [&](std::size_t row) { times[row] = parse(cells[row]).value_or(NAN); });
  return times;
}

bool is_time(double value) {
  return std::isfinite(value);
}

/// Time stamps are judged by the latest, as the others may go back to 1970 and beyond.
double unit_seconds_of(std::span<const double> numbers) {
  const auto [earliest, latest] = std::ranges::minmax(numbers);
  if (NumberRange{earliest, latest}.like_years()) return kYearSeconds;
  return NumberRange{latest, latest}.timestamp_seconds();
}

}  // namespace

Times parse_times(const StringList& cells, std::string_view column) {
  if (cells.empty()) return {};
  if (parse_packed_date(cells[0])) {
    std::vector<double> dates = parse_all(cells, parse_packed_date);
    if (std::ranges::all_of(dates, is_time)) return {std::move(dates), true, 1};
  }
  const bool numbers = parse_number(cells[0]).has_value();
  std::vector<double> times = parse_all(
      cells, [&](std::string_view cell) { return numbers ? parse_number(cell) : parse_date(cell); });
  const auto row = static_cast<std::size_t>(std::ranges::find_if_not(times, is_time) - times.begin());
  if (row == times.size()) {
    const double unit_seconds = numbers ? unit_seconds_of(times) : 1;
    return {std::move(times), !numbers, unit_seconds};
  }
  throw InputError(fmt::format(
      "link {} has {} in the column {}. Times must all be numbers, or all dates with the year first, such as "
      "2024-01-31 or 2024-01-31 09:30:00.",
      row + 1, shown(cells[row]), shown(column)));
}

}  // namespace amble
