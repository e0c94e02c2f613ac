#include "amble/message.h"

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ostream>

#include "amble/error.h"
#include "amble/wording.h"

namespace amble {
namespace {

std::string in_quotes(const std::string& text) {
  return fmt::format("\"{}\"", absl::Utf8SafeCHexEscape(text));
}

std::string in_cpp(const Mention& mention) {
  if (mention.value.index() == 0) return mention.option;
  const bool is_list = std::holds_alternative<std::vector<std::string>>(mention.value) ||
                       std::holds_alternative<std::vector<double>>(mention.value);
  const std::string literal = to_literal(mention.value);
  return fmt::format("{} = {}", mention.option, is_list ? '{' + literal + '}' : literal);
}

}  // namespace

Message::Message(const char* text) : Message(std::string_view(text)) {}

Message::Message(const std::string& text) : Message(std::string_view(text)) {}

// Every error and note passes here, so none can steer a terminal, whoever forgot to escape a part of it.
Message::Message(std::string_view text)
    : parts_{printable_lines(text)}, text_(std::get<std::string>(parts_[0])) {}

Message::Message(const Mention& mention) : parts_{mention}, text_(printable_lines(in_cpp(mention))) {}

std::string Message::spelled(std::string (*spell)(const Mention&)) const {
  std::string text;
  for (const Part& part : parts_) {
    const auto* option = std::get_if<Mention>(&part);
    text += option != nullptr ? printable_lines(spell(*option)) : std::get<std::string>(part);
  }
  return text;
}

Message& Message::operator+=(const Message& more) {
  // A copy, since `more` may be this message.
  for (Part& part : std::vector(more.parts_)) parts_.push_back(std::move(part));
  text_ += more.text_;
  return *this;
}

std::ostream& operator<<(std::ostream& stream, const Message& message) {
  return stream << message.text();
}

Message mention(std::string_view option, OptionValue value) {
  return Mention{std::string(option), std::move(value)};
}

Message joined(const std::vector<Message>& items, std::string_view separator) {
  Message all;
  for (const Message& item : items) all += &item == items.data() ? item : separator + item;
  return all;
}

std::string to_literal(const OptionValue& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return in_quotes(*text);
  if (const auto* numbers = std::get_if<std::vector<double>>(&value))
    return fmt::to_string(fmt::join(*numbers, ", "));
  const auto* texts = std::get_if<std::vector<std::string>>(&value);
  if (texts == nullptr) return to_text(value);
  std::string items;
  for (const std::string& text : *texts) items += (items.empty() ? "" : ", ") + in_quotes(text);
  return items;
}

Error::Error(const Message& message)
    : std::runtime_error(message.text()), message_(std::make_shared<Message>(message)) {}

}  // namespace amble
