#include "io/graph/id_checks.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/compose.h"
#include "base/shown.h"
#include "io/graph/column_profile.h"

namespace amble {
namespace {

std::string_view without_prefix(std::string_view id) {
  return id.substr(id.rfind(':') + 1);
}

/// "Aaa" for "Kim".
std::string case_pattern(std::string_view id) {
  std::string pattern(id);
  std::ranges::replace_if(pattern, absl::ascii_isupper, 'A');
  std::ranges::replace_if(pattern, absl::ascii_islower, 'a');
  return pattern;
}

/// Whether the node may be what it says, as Namibia's NA is among other codes of two capitals. A few names
/// show no pattern, and a program has one word for a missing value, not `several`.
bool fits_in(const StringList& ids, NodeIndex node, bool several) {
  constexpr std::size_t kFewestNames = 12;
  const std::string_view word = without_prefix(ids[node]);
  const std::string pattern = case_pattern(word);
  bool names = false;
  for (NodeIndex other = 0; other < ids.size(); ++other) {
    const std::string_view id = without_prefix(ids[other]);
    if (is_missing_number(id)) continue;
    if (id.size() == word.size() && case_pattern(id) == pattern) return true;
    names |= std::ranges::none_of(id, absl::ascii_isdigit);
  }
  const bool few = ids.size() < kFewestNames;
  return several ? names || few : names && few && word != "\\N";
}

}  // namespace

void refuse_float_ids(const IdIndex& ids) {
  const auto has_mark = [](std::string_view text) {
    return text.find('.') != std::string_view::npos || text.find('+') != std::string_view::npos;
  };
  if (!has_mark({ids.ids().bytes.data(), ids.ids().bytes.size()})) return;
  std::string example;
  for (NodeIndex node = 0; node < ids.size(); ++node) {
    const std::string_view id = ids.ids()[node];
    const std::string_view text = without_prefix(id);
    if (!has_mark(text)) continue;
    const std::optional<double> number = numeric_value(text);
    if (!number) continue;
    if (std::trunc(*number) != *number) return;
    if (!example.empty() || text.starts_with('+')) continue;
    const std::string whole = fmt::format("{}{:.0f}", id.substr(0, id.size() - text.size()), *number);
    if (ids.find(whole) != kNoNode) example = fmt::format("{} and {}", shown(whole), shown(id));
  }
  if (example.empty()) return;
  throw InputError(
      fmt::format("the ids {} would be two nodes, as some ids were saved as floats; save them all as "
                  "integers, in pandas with astype('Int64')",
                  example));
}

void refuse_missing_ids(Draft& draft, NodeIndex first, std::span<const std::string> sides) {
  std::vector<NodeIndex> nodes;
  std::set<std::string_view> words;
  for (const std::string_view word : kMissingWords) {
    for (std::size_t side = 0; side <= sides.size(); ++side) {
      const NodeIndex node =
          draft.ids.find(side == sides.size() ? std::string(word) : fmt::format("{}:{}", sides[side], word));
      if (node == kNoNode || node < first) continue;
      nodes.push_back(node);
      words.insert(word);
    }
  }
  if (nodes.empty()) return;
  const std::string word = shown(without_prefix(draft.ids.ids()[nodes[0]]));
  if (!fits_in(draft.ids.ids(), nodes[0], words.size() > 1)) {
    throw InputError(
        compose("{} stands where an id is missing; remove those rows or, if it is a node, list it in a "
                "table given as {}",
                word, mention("nodes")));
  }
  draft.report.guesses.emplace_back(fmt::format("{} is an id, and not a missing value", word));
}

void refuse_other_id_column(const Layout& nodes, const IdIndex& ids, NodeIndex first_linked) {
  for (std::size_t column = 0; column < nodes.width; ++column) {
    const ColumnProfile held(nodes.sample, column);
    const auto linked =
        static_cast<std::size_t>(std::ranges::count_if(held.values, [&](std::string_view value) {
          const NodeIndex node = ids.find(value);
          return node != kNoNode && node >= first_linked;
        }));
    if (held.repeats() || linked < 2 || 2 * linked < std::min(held.distinct(), ids.size() - first_linked))
      continue;
    throw InputError(
        compose("no link names a node of the node table, whose column {} holds the links' ids; give {}",
                column < nodes.names.size() ? shown(nodes.names[column]) : std::to_string(column + 1),
                mention("node_columns", fmt::format("node={}", column + 1))));
  }
}

}  // namespace amble
