#include "io/graph/recency.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "amble/error.h"
#include "base/compose.h"
#include "base/shown.h"
#include "io/stream/rows.h"

namespace amble {
namespace {

// Ten half-lives. A link that is older stays known, and its nodes keep a place among their neighbours.
constexpr double kLeastFactor = 1.0 / 1024;
// Time stamps that span more half-lives than this were surely meant to be counted in days or the like.
constexpr double kMostHalfLives = 1e4;

struct Unit {
  std::string_view names;
  double seconds;
};

// "m" is left out: it may be minutes or months.
constexpr std::array<Unit, 7> kUnits = {{{" s sec secs second seconds ", 1},
                                         {" min mins minute minutes ", 60},
                                         {" h hr hrs hour hours ", 3600},
                                         {" d day days ", kDaySeconds},
                                         {" w wk week weeks ", 7 * kDaySeconds},
                                         {" mo month months ", kYearSeconds / 12},
                                         {" y yr year years ", kYearSeconds}}};

/// 0 for other numbers than time stamps.
double stamp_seconds(const Times& times) {
  return times.unit_seconds <= 1 ? times.unit_seconds : 0;
}

}  // namespace

Recency::Recency(std::string half_life) : half_life_(std::move(half_life)) {
  const std::string text = absl::AsciiStrToLower(absl::StripAsciiWhitespace(half_life_));
  const std::size_t digits = text.find_last_of("0123456789.") + 1;
  const std::string name(absl::StripAsciiWhitespace(text.substr(digits)));
  const auto* unit = std::ranges::find_if(
      kUnits, [&](const Unit& one) { return one.names.find(" " + name + " ") != std::string_view::npos; });
  has_unit_ = unit != kUnits.end();
  length_ = parse_number(text.substr(0, digits)).value_or(0) * (has_unit_ ? unit->seconds : 1);
  if (std::isnormal(length_) && length_ > 0 && (has_unit_ || name.empty())) return;
  throw InputError(compose(
      "{} is no length of time; give a positive number with s, min, h, d, w, mo or y, such as 30d, or "
      "without a unit to count as the column of times does",
      mention("half_life", half_life_)));
}

double Recency::scale_of(const Times& times, std::string_view column) const {
  const Message given = mention("half_life", half_life_);
  if (has_unit_) {
    if (times.unit_seconds > 0) return times.unit_seconds;
    throw InputError(
        compose("the numbers in the column {} are neither time stamps, dates nor years, so their unit is not "
                "known; in place of {}, give a bare number in that unit",
                shown(column), given));
  }
  const auto [earliest, latest] = std::ranges::minmax(times.values);
  if (times.dates || (stamp_seconds(times) > 0 && latest - earliest > kMostHalfLives * length_)) {
    throw InputError(compose("{} needs a unit for the {} in the column {}, as in 90s, 12h or 30d", given,
                             times.dates ? "dates" : "time stamps", shown(column)));
  }
  if (!times_.empty() && stamp_seconds(times) != stamp_seconds_)
    throw InputError(compose("{} needs a unit, as the tables count time in different ways", given));
  return 1;
}

void Recency::add(const StringList& cells, std::string_view column) {
  if (cells.empty()) return;
  const Times times = parse_times(cells, column);
  const double scale = scale_of(times, column);
  const auto latest = std::ranges::max_element(times.values);
  if (times_.empty() || *latest * scale > latest_) {
    latest_ = *latest * scale;
    latest_cell_ = fmt::format("{} in {}", shown(cells[latest - times.values.begin()]), shown(column));
  }
  stamp_seconds_ = stamp_seconds(times);
  for (const double time : times.values) times_.push_back(time * scale);
}

float Recency::weigh(std::size_t row, float weight) const {
  if (weight == 0) return 0;
  const double factor = std::max(kLeastFactor, std::exp2((times_[row] - latest_) / length_));
  return std::max(static_cast<float>(weight * factor), std::numeric_limits<float>::min());
}

Message Recency::describe() const {
  return compose("a row's weight halves for each {} before the latest time, {}", half_life_, latest_cell_);
}

}  // namespace amble
