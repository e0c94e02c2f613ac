#include "text.h"

#include <absl/strings/str_split.h>

#include <vector>

namespace amble::cli {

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

}  // namespace amble::cli
