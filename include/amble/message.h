#pragma once

#include <iosfwd>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "amble/option_value.h"

namespace amble {

/// An option that a message names, and the value that it speaks of, if any.
struct Mention {
  /// As declared: "walk_length".
  std::string option;
  OptionValue value;
};

/// Text for a user, in which options are data, so that each front end can spell them as its users type them.
/// Used as a string, it spells them as C++ does: walk_length = 40.
class Message {
 public:
  using Part = std::variant<std::string, Mention>;

  Message() = default;
  // NOLINTBEGIN(google-explicit-constructor): plain text is a message, and a message serves as plain text
  Message(const char* text);
  Message(const std::string& text);
  Message(std::string_view text);
  Message(const Mention& mention);
  operator const std::string&() const { return text_; }
  operator std::string_view() const { return text_; }
  // NOLINTEND(google-explicit-constructor)

  const std::string& text() const { return text_; }
  bool empty() const { return text_.empty(); }
  const std::vector<Part>& parts() const { return parts_; }
  /// The text, with each option as `spell` writes it. Nothing else is touched.
  std::string spelled(std::string (*spell)(const Mention&)) const;

  Message& operator+=(const Message& more);
  friend Message operator+(Message start, const Message& end) {
    start += end;
    return start;
  }
  friend bool operator==(const Message& left, const Message& right) { return left.text_ == right.text_; }

 private:
  std::vector<Part> parts_;
  std::string text_;
};

std::ostream& operator<<(std::ostream& stream, const Message& message);

/// mention("seed") names the option. mention("walk_length", 40) and mention("directed", false) are what a
/// user would type to give it that value.
Message mention(std::string_view option, OptionValue value = {});

Message joined(const std::vector<Message>& items, std::string_view separator);

/// A value as source code: 40, "deepwalk", and a list's items with commas between them.
std::string to_literal(const OptionValue& value);

}  // namespace amble
