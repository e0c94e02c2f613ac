#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "amble/error.h"
#include "base/shown.h"
#include "io/stream/byte_source.h"

struct UConverter;

namespace amble {

/// "NAME, line N: PROBLEM"
InputError error_at(std::string_view name, std::uint64_t line, const Message& problem);
std::uint64_t count_lines(std::string_view text);

/// A file as valid UTF-8 whose lines end in LF. A byte order mark decides the encoding, else `encoding`, else
/// it is UTF-8. Files that are not text are refused with the way to convert them.
class TextSource {
 public:
  explicit TextSource(ByteSource bytes, const std::optional<std::string>& encoding = {});

  const std::string& name() const { return bytes_.name(); }
  /// Appends at least `count` bytes to `text`, or all that is left and then returns false.
  bool append(std::string& text, std::size_t count);
  void verify() { bytes_.verify(); }
  /// As for a ByteSource. Only in UTF-8 is a line end sure to be found by its byte.
  bool can_cut() const { return is_utf8() && bytes_.can_cut(); }
  bool cut(ByteStretch stretch);

 private:
  using Converter = std::unique_ptr<UConverter, void (*)(UConverter*)>;

  bool is_utf8() const;
  /// Appends the text, and returns whether it was sound.
  bool decode(std::string_view raw, std::string& text);
  void convert(std::string_view raw, std::string& text);
  void unify_line_ends(std::string& text, std::size_t from);

  ByteSource bytes_;
  std::string encoding_;
  Converter decoder_;
  Converter encoder_;
  std::string raw_;
  std::uint64_t line_ = 1;
  bool after_return_ = false;
  bool ended_ = false;
};

}  // namespace amble
