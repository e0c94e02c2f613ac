#include "amble/option.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "amble/error.h"
#include "base/compose.h"

namespace amble {
namespace {

using TextList = std::vector<std::string>;
using NumberList = std::vector<double>;

InputError wrong_kind(const Option& option, std::string_view given) {
  constexpr std::array kExpected = {"true or false", "a whole number", "a number",
                                    "text",          "text",           "numbers separated by commas"};
  return InputError{compose("{} takes {}, not '{}'", mention(option.name()),
                            kExpected.at(static_cast<std::size_t>(option.kind()) - 1), given)};
}

OptionValue widened(OptionValue value, OptionKind kind) {
  const bool numeric = kind == OptionKind::kNumber || kind == OptionKind::kNumbers;
  if (const auto* whole = std::get_if<std::int64_t>(&value); whole != nullptr && numeric) {
    value = static_cast<double>(*whole);
  }
  if (const auto* number = std::get_if<double>(&value); number != nullptr && kind == OptionKind::kNumbers) {
    return NumberList{*number};
  }
  if (const auto* text = std::get_if<std::string>(&value); text != nullptr && kind == OptionKind::kTexts) {
    return TextList{*text};
  }
  return value;
}

void check_range(const Option& option, double number) {
  const Allowed& allowed = option.allowed();
  if (number >= allowed.min && number <= allowed.max) return;
  throw InputError(
      compose("{} must be from {} to {}, not {}", mention(option.name()), allowed.min, allowed.max, number));
}

std::string chosen(const Option& option, const std::string& text) {
  const auto& choices = option.allowed().choices;
  if (choices.empty()) return text;
  for (const std::string_view choice : choices) {
    if (absl::EqualsIgnoreCase(std::string(choice), text)) return std::string(choice);
  }
  throw InputError(
      compose("{} must be one of {}, not '{}'", mention(option.name()), fmt::join(choices, ", "), text));
}

template <class T>
T parsed(const Option& option, const std::string& text, bool (*parse)(absl::string_view, T*)) {
  T value{};
  if (!parse(text, &value)) throw wrong_kind(option, text);
  return value;
}

struct Spelling {
  std::string operator()(std::monostate /*unset*/) const { return {}; }
  std::string operator()(const TextList& texts) const { return fmt::to_string(fmt::join(texts, " ")); }
  std::string operator()(const NumberList& numbers) const { return fmt::to_string(fmt::join(numbers, ",")); }
  std::string operator()(const auto& value) const { return fmt::to_string(value); }
};

}  // namespace

Option::Option(OptionKind kind, std::string_view name, const Message& help, Allowed allowed)
    : kind_(kind), name_(name), help_(help), allowed_(std::move(allowed)) {}

void Option::set(OptionValue value) const {
  value = widened(std::move(value), kind_);
  if (value.index() != static_cast<std::size_t>(kind_)) throw wrong_kind(*this, to_text(value));
  if (const auto* whole = std::get_if<std::int64_t>(&value)) check_range(*this, static_cast<double>(*whole));
  if (const auto* number = std::get_if<double>(&value)) check_range(*this, *number);
  if (const auto* numbers = std::get_if<NumberList>(&value)) {
    for (const double number : *numbers) check_range(*this, number);
  }
  if (auto* text = std::get_if<std::string>(&value)) *text = chosen(*this, *text);
  set_(value);
}

void Option::parse(std::string_view text) const {
  const std::string typed(text);
  switch (kind_) {
    case OptionKind::kFlag:
      set(parsed<bool>(*this, typed, absl::SimpleAtob));
      break;
    case OptionKind::kInteger:
      set(parsed<std::int64_t>(*this, typed, absl::SimpleAtoi));
      break;
    case OptionKind::kNumber:
      set(parsed<double>(*this, typed, absl::SimpleAtod));
      break;
    case OptionKind::kText:
      set(typed);
      break;
    case OptionKind::kTexts: {
      TextList texts = is_set() ? std::get<TextList>(get()) : TextList();
      texts.push_back(typed);
      set(std::move(texts));
      break;
    }
    case OptionKind::kNumbers: {
      NumberList numbers;
      for (const std::string& item : TextList(absl::StrSplit(typed, ','))) {
        numbers.push_back(parsed<double>(*this, item, absl::SimpleAtod));
      }
      set(std::move(numbers));
      break;
    }
  }
}

void Option::check() const {
  if (is_set()) set(get());
}

std::string to_text(const OptionValue& value) {
  return std::visit(Spelling{}, value);
}

}  // namespace amble
