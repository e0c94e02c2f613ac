#include "io/graph/weights.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace amble {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

/// The number, if its whole part is in groups of three, as in "1,234.5" or "1 234,5".
std::optional<double> parse_grouped(std::string_view text, char mark) {
  const std::string other(1, mark == '.' ? ',' : '.');
  std::string number = absl::StrReplaceAll(
      std::string(text), {{other, "_"}, {" ", "_"}, {"'", "_"}, {"\u00A0", "_"}, {"\u202F", "_"}});
  const std::size_t start = number.starts_with('-') ? 1 : 0;
  const std::size_t end = std::min(number.find(mark), number.size());
  if (end < start + 5 || number[start] == '0' || number.find('_', end) != kNone) return std::nullopt;
  for (std::size_t at = start; at < end; ++at) {
    const bool parts_groups = (end - at) % 4 == 0 && at > start;
    if (parts_groups ? number[at] != '_' : !absl::ascii_isdigit(number[at])) return std::nullopt;
  }
  std::erase(number, '_');
  return parse_number(number, mark);
}

std::optional<double> parse_with(std::string_view text, char mark) {
  const std::optional<double> number = parse_number(text, mark);
  return number ? number : parse_grouped(text, mark);
}

/// The value of 'weight' in "{'weight': 2.5}" or "{'weight': np.float64(2.5)}".
std::string_view dictionary_weight(std::string_view text) {
  constexpr std::string_view kKey = "'weight': ";
  const std::size_t key = text.find(kKey);
  if (key == kNone) return "1";
  text.remove_prefix(key + kKey.size());
  text = text.substr(0, text.find_first_of(",})"));
  return text.substr(text.find('(') + 1);
}

}  // namespace

WeightParser::WeightParser(const Layout& layout, std::size_t column,
                           const std::optional<std::string>& decimal) {
  if (decimal) {
    mark_ = *decimal == "comma" ? ',' : '.';
    return;
  }
  bool any_comma = false;
  for (const SampleRow& row : layout.sample) {
    const bool with_point = parse_with(row.cell(column), '.').has_value();
    if (with_point != parse_with(row.cell(column), ',').has_value()) {
      mark_ = with_point ? '.' : ',';
      return;
    }
    any_comma |= row.cell(column).find(',') != kNone;
  }
  // Semicolons are how spreadsheets make room for decimal commas.
  if (any_comma && layout.dialect.delimiter == ';') mark_ = ',';
}

double WeightParser::parse(const Cell& cell) const {
  if (const auto* text = std::get_if<std::string_view>(&cell); text != nullptr && !text->empty()) {
    const std::optional<double> number = parse_number(*text, mark_.value_or('.'));
    return number ? *number : parse_text(*text);
  }
  if (const auto* whole = std::get_if<std::int64_t>(&cell)) return static_cast<double>(*whole);
  if (const auto* number = std::get_if<double>(&cell)) return *number;
  throw InputError("the weight is missing; fill it in, or leave the column out with --columns");
}

double WeightParser::parse_text(std::string_view text) const {
  if (text.starts_with('{')) {
    text = dictionary_weight(text);
    if (const auto number = parse_number(text)) return *number;
  }
  const std::optional<double> with_point = parse_with(text, '.');
  const std::optional<double> with_comma = parse_with(text, ',');
  if (!with_point && !with_comma) {
    throw InputError(
        fmt::format("the weight {} is not a number; write it as one, or leave the column out with --columns",
                    shown(text)));
  }
  if (mark_) {
    if (const auto& number = mark_ == '.' ? with_point : with_comma) return *number;
    throw InputError(fmt::format("the weight {} has another decimal mark than '{}'; use one mark throughout",
                                 shown(text), *mark_));
  }
  if (with_point && with_comma && *with_point != *with_comma) {
    throw InputError(fmt::format("the weight {} may be {} or {}; say which with --decimal point or comma",
                                 shown(text), *with_point, *with_comma));
  }
  return with_point ? *with_point : *with_comma;
}

void WeightProfile::add(double number) {
  least_ = std::min(least_, number);
  most_ = std::max(most_, number);
  all_whole_ = all_whole_ && std::trunc(number) == number;
  has_zero_ |= number == 0;
}

void WeightProfile::add(const WeightProfile& other) {
  least_ = std::min(least_, other.least_);
  most_ = std::max(most_, other.most_);
  all_whole_ &= other.all_whole_;
  has_zero_ |= other.has_zero_;
}

std::string_view WeightProfile::looks_like() const {
  const auto within = [&](double least, double most) { return least_ >= least && most_ <= most; };
  if (all_whole_ && has_zero_) return "codes (whole numbers that include 0)";
  if (all_whole_ && (within(1800, 2100) || within(1900'01'01, 2100'12'31))) return "dates";
  // From 1973 to 2100 in seconds, milliseconds, microseconds and nanoseconds.
  for (const double unit : {1.0, 1e3, 1e6, 1e9}) {
    if (within(1e8 * unit, 4.2e9 * unit)) return "time stamps";
  }
  return {};
}

}  // namespace amble
