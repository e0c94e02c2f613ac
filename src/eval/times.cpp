#include "eval/times.h"

#include <absl/time/time.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>

#include "amble/error.h"
#include "base/threads.h"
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

}  // namespace

std::vector<double> parse_times(const StringList& cells, std::string_view column) {
  const bool numbers = !cells.empty() && parse_number(cells[0]);
  std::vector<double> times(cells.size());
  parallel_for(cells.size(), [&](std::size_t row) {
    times[row] = (numbers ? parse_number(cells[row]) : parse_date(cells[row])).value_or(NAN);
  });
  const auto bad = std::ranges::find_if(times, [](double time) { return !std::isfinite(time); });
  if (bad == times.end()) return times;
  const auto row = static_cast<std::size_t>(bad - times.begin());
  throw InputError(fmt::format(
      "link {} has {} in the column {}. Times must all be numbers, or all dates with the year first, such as "
      "2024-01-31 or 2024-01-31 09:30:00.",
      row + 1, shown(cells[row]), shown(column)));
}

}  // namespace amble
