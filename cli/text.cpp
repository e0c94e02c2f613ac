#include "text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace amble::cli {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, replaced}));
    }
  }
  return row.back();
}

/// So that --walkLength, -walk_length and --walk-length are alike.
std::string letters_of(std::string_view name) {
  std::string letters = absl::AsciiStrToLower(std::string(name));
  std::erase_if(letters, [](char letter) { return letter == '-' || letter == '_'; });
  return letters;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  for (const char letter : text) {
    if (absl::ascii_iscntrl(static_cast<unsigned char>(letter))) {
      shown += fmt::format("\\x{:02x}", letter);
    } else {
      shown += letter;
    }
  }
  return shown;
}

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
  std::size_t best_distance = std::min<std::size_t>(letters.size() / 2, 3) + 1;
  std::string_view best;
  for (const std::string& name : known) {
    const std::string candidate = letters_of(name);
    std::size_t distance = edit_distance(letters, candidate);
    // Abbreviations, and other tools' longer names: --dim, --window-size.
    const bool contained = candidate.find(letters) != std::string::npos || letters.starts_with(candidate);
    if (contained && std::min(letters.size(), candidate.size()) >= 3)
      distance = std::min<std::size_t>(distance, 1);
    if (distance < best_distance) {
      best_distance = distance;
      best = name;
    }
  }
  return best.empty() ? "" : fmt::format("; did you mean {}?", best);
}

}  // namespace amble::cli
