#include "base/shown.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unicode/utf8.h>

namespace amble {

namespace {

std::string escaped(std::string_view text, std::string_view kept) {
  std::string result;
  for (std::size_t end = 0; end < text.size();) {
    const std::size_t begin = end;
    UChar32 letter = 0;
    U8_NEXT(text.data(), end, text.size(), letter);  // NOLINT
    const std::string_view bytes = text.substr(begin, end - begin);
    const bool control = letter < ' ' || (letter >= 0x7F && letter <= 0x9F);
    if (!control || kept.find(bytes) != std::string_view::npos) {
      result += bytes;
    } else if (letter == '\t' || letter == '\n') {
      result += letter == '\t' ? "\\t" : "\\n";
    } else if (letter >= 0x80) {
      result += fmt::format("\\u{:04x}", letter);
    } else {  // Also bytes that are not UTF-8, which a terminal may take for 8-bit controls.
      for (const unsigned char byte : bytes) result += fmt::format("\\x{:02x}", byte);
    }
  }
  return result;
}

}  // namespace

Message printable_message(const Message& message) {
  Message result;
  for (const Message::Part& part : message.parts()) {
    const auto* option = std::get_if<Mention>(&part);
    result += option != nullptr ? Message(*option) : Message(printable(std::get<std::string>(part)));
  }
  return result;
}

std::string printable(std::string_view text) {
  return escaped(text, {});
}

std::string printable_lines(std::string_view text) {
  return escaped(text, "\t\n");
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
