#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "amble/message.h"
#include "amble/option_value.h"

namespace amble {

/// In the order of OptionValue's alternatives.
enum class OptionKind : std::uint8_t { kFlag = 1, kInteger, kNumber, kText, kTexts, kNumbers };

/// The values that an option accepts: a closed range for numbers, or a list of words.
struct Allowed {
  double min = std::numeric_limits<double>::lowest();
  double max = std::numeric_limits<double>::max();
  std::vector<std::string_view> choices;
};

/// One option, bound to a field of an options struct, which must outlive it. Each such struct has an
/// `options_of` function: the one declaration behind the command line, Python, model files and the docs.
class Option {
 public:
  template <class T>
  Option(T& field, std::string_view name, const Message& help, Allowed allowed = {})
      : Option(kind_of<T>(), name, help, std::move(allowed)) {
    get_ = [&field] { return OptionValue(field); };
    set_ = [&field](const OptionValue& value) { field = std::get<T>(value); };
  }
  template <class T>
  Option(std::optional<T>& field, std::string_view name, const Message& help, Allowed allowed = {})
      : Option(kind_of<T>(), name, help, std::move(allowed)) {
    get_ = [&field] { return field ? OptionValue(*field) : OptionValue(); };
    set_ = [&field](const OptionValue& value) { field = std::get<T>(value); };
  }

  /// The name of its field: "walk_length".
  std::string_view name() const { return name_; }
  const Message& help() const { return help_; }
  OptionKind kind() const { return kind_; }
  const Allowed& allowed() const { return allowed_; }

  OptionValue get() const { return get_(); }
  bool is_set() const { return get().index() != 0; }
  /// Throws InputError for a value of the wrong kind or one that is not allowed. An integer serves as a
  /// number, one item as a list, and a choice may be in any letter case.
  void set(OptionValue value) const;
  /// Sets it from what a user typed. Numbers in a list are separated by commas; a text is added to its list.
  void parse(std::string_view text) const;
  /// Throws InputError if the field was given a value that is not allowed, and spells a choice as declared.
  void check() const;

 private:
  Option(OptionKind kind, std::string_view name, const Message& help, Allowed allowed);
  template <class T>
  static OptionKind kind_of() {
    return static_cast<OptionKind>(OptionValue(std::in_place_type<T>).index());
  }

  OptionKind kind_;
  std::string_view name_;
  Message help_;
  Allowed allowed_;
  std::function<OptionValue()> get_;
  std::function<void(const OptionValue&)> set_;
};

/// A checked copy of an options struct.
template <class Options>
Options checked(Options options) {
  for (const Option& option : options_of(options)) option.check();
  return options;
}

}  // namespace amble
