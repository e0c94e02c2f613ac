#include "io/graph/weights.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include "base/compose.h"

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
  throw InputError(
      compose("the weight is missing; fill it in, or leave the column out with {}", mention("columns")));
}

double WeightParser::parse_text(std::string_view text) const {
  if (text.starts_with('{')) {
    text = dictionary_weight(text);
    if (const auto number = parse_number(text)) return *number;
  }
  if (const auto number = parse_if_number(text, "the weight")) return *number;
  throw InputError(compose("the weight {} is not a number; write it as one, or leave the column out with {}",
                           shown(text), mention("columns")));
}

std::optional<double> WeightParser::parse_if_number(std::string_view text, std::string_view subject) const {
  if (const auto plain = parse_number(text, mark_.value_or('.'))) return plain;
  const std::optional<double> with_point = parse_with(text, '.');
  const std::optional<double> with_comma = parse_with(text, ',');
  if (!with_point && !with_comma) return std::nullopt;
  if (mark_) {
    if (const auto& number = mark_ == '.' ? with_point : with_comma) return number;
    throw InputError(fmt::format("{} {} has another decimal mark than '{}'; use one mark throughout", subject,
                                 shown(text), *mark_));
  }
  if (with_point && with_comma && *with_point != *with_comma) {
    throw InputError(compose("{} {} may be {} or {}; say which with {} or {}", subject, shown(text),
                             *with_point, *with_comma, mention("decimal", "point"),
                             mention("decimal", "comma")));
  }
  return with_point ? *with_point : *with_comma;
}

}  // namespace amble
