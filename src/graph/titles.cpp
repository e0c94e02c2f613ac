#include "graph/titles.h"

#include <absl/strings/ascii.h>
#include <unicode/utf8.h>

#include "graph/draft.h"

namespace amble {
namespace {

constexpr std::size_t kTitleBytes = 400;
constexpr std::size_t kTextBytes = 100;

/// The text on one line, cut at the first blank after `bytes`, or within a word that goes on for long.
std::string start_of(std::string_view text, std::size_t bytes) {
  constexpr std::size_t kLongestWord = 30;
  std::string start;
  for (const char byte : text) {
    const bool blank = absl::ascii_isspace(byte);
    if (blank && (start.empty() || start.ends_with(' '))) continue;
    if (start.size() >= bytes + (blank ? 0 : kLongestWord) && !U8_IS_TRAIL(byte)) return start + "…";
    start += blank ? ' ' : byte;
  }
  absl::StripTrailingAsciiWhitespace(&start);
  return start;
}

}  // namespace

StringList titles_of(const Draft& draft) {
  StringList titles;
  if (draft.titles.empty() && draft.texts.empty()) return titles;
  const auto firsts = [&](const StringList& texts, const std::vector<NodeIndex>& nodes) {
    std::vector<std::string_view> first(draft.ids.size());
    for (std::size_t at = nodes.size(); at-- > 0;) first[nodes[at]] = texts[at];
    return first;
  };
  const std::vector<std::string_view> given = firsts(draft.titles, draft.title_nodes);
  const std::vector<std::string_view> texts = firsts(draft.texts, draft.text_nodes);
  for (std::size_t node = 0; node < given.size(); ++node)
    titles.push_back(given[node].empty() ? start_of(texts[node], kTextBytes)
                                         : start_of(given[node], kTitleBytes));
  return titles.bytes.empty() ? StringList() : titles;
}

}  // namespace amble
