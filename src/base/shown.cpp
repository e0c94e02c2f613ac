#include "base/shown.h"

#include <fmt/format.h>

namespace amble {

std::string printable(std::string_view text) {
  std::string result;
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte >= ' ' && byte != 0x7F) {
      result += character;
    } else {
      result += byte == '\t' ? "\\t" : byte == '\n' ? "\\n" : fmt::format("\\x{:02x}", byte);
    }
  }
  return result;
}

Message printable_message(const Message& message) {
  Message result;
  for (const Message::Part& part : message.parts()) {
    const auto* option = std::get_if<Mention>(&part);
    result += option != nullptr ? Message(*option) : Message(printable(std::get<std::string>(part)));
  }
  return result;
}

std::string shown(std::string_view text) {
  constexpr std::size_t kMaxBytes = 60;
  if (text.size() <= kMaxBytes) return fmt::format("'{}'", printable(text));
  std::size_t cut = kMaxBytes;
  while (cut > 0 && (static_cast<unsigned char>(text[cut]) & 0xC0U) == 0x80U) --cut;
  return fmt::format("'{}...'", printable(text.substr(0, cut)));
}

std::string listed(std::span<const std::string> items) {
  constexpr std::size_t kMaxItems = 12;
  const auto first = items.first(std::min(items.size(), kMaxItems));
  const std::string text = printable(fmt::to_string(fmt::join(first, ", ")));
  return items.size() > kMaxItems ? fmt::format("{} and {} more", text, items.size() - kMaxItems) : text;
}

}  // namespace amble
