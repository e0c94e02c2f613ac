#include "text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "amble/wording.h"

namespace amble::cli {
namespace {

/// So that --walkLength, -walk_length and --walk-length are alike.
std::string letters_of(std::string_view name) {
  std::string letters = absl::AsciiStrToLower(std::string(name));
  std::erase_if(letters, [](char letter) { return letter == '-' || letter == '_'; });
  return letters;
}

}  // namespace

std::string wrapped(std::string_view text, std::size_t width) {
  std::string lines;
  std::size_t line_start = 0;
  for (const std::string& word : std::vector<std::string>(absl::StrSplit(std::string(text), ' '))) {
    if (!lines.empty()) {
      const bool fits = lines.size() - line_start + 1 + word.size() <= width;
      lines += fits ? ' ' : '\n';
      if (!fits) line_start = lines.size();
    }
    lines += word;
  }
  return lines;
}

std::string suggestion(std::string_view typed, std::span<const std::string> known) {
  const std::string letters = letters_of(typed);
  // Abbreviations, and other tools' longer names: --dim, --window-size.
  for (const std::string& name : known) {
    const std::string candidate = letters_of(name);
    const bool contained = candidate.starts_with(letters) || letters.starts_with(candidate);
    if (candidate == letters || (contained && std::min(letters.size(), candidate.size()) >= 3)) {
      return fmt::format(" Did you mean '{}'?", name);
    }
  }
  StringList names;
  for (const std::string& name : known) names.push_back(name);
  return suggestions_for(typed, names);
}

}  // namespace amble::cli
