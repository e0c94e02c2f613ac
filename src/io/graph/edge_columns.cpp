#include "io/graph/edge_columns.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>

namespace amble {

EdgeColumns::EdgeColumns(const TableSource& table, bool wants_time) : Roles(table, wants_time) {
  for (std::size_t column = 0; column < names().size(); ++column) profiles_.emplace_back(sample(), column);
}

bool EdgeColumns::is_time(std::size_t column) const {
  return suggests(column, Topic::kTime) || profile(column).dates;
}

std::vector<std::size_t> EdgeColumns::times_among(std::vector<std::size_t> columns) const {
  const bool plain = std::ranges::any_of(columns, [&](std::size_t column) { return is_time(column); });
  std::erase_if(columns, [&](std::size_t column) {
    if (plain) return !is_time(column);
    const ColumnProfile& held = profile(column);
    return !held.numeric || suggests(column, Topic::kId) ||
           !(held.range.like_timestamps() || held.range.like_dates());
  });
  return columns;
}

std::vector<std::size_t> EdgeColumns::possible_ends() const {
  constexpr std::size_t kMaxCompared = 64;
  std::vector<std::size_t> columns = free_columns();
  std::erase_if(columns, [&](std::size_t column) {
    return is_time(column) || (profile(column).filled == 0 && !sample().empty());
  });
  if (columns.size() > 2) {
    // Where nothing else is left these are ids after all, as 0704.0001 is at arXiv.
    std::erase_if(columns, [&](std::size_t column) {
      const bool named_id = suggests(column, Topic::kId) || suggests(column, Topic::kEntity);
      return suggests(column, Topic::kNote) || (profile(column).fractions() && !named_id);
    });
  }
  if (columns.size() > kMaxCompared) return columns;
  const std::vector<std::size_t> all = columns;
  std::erase_if(columns, [&](std::size_t column) {
    return is_row_key(column, all) ||
           std::ranges::any_of(all, [&](std::size_t other) { return is_name_of(column, other); });
  });
  return columns;
}

/// Being different in every first row is not enough: so are the customers of a large shop.
bool EdgeColumns::is_row_key(std::size_t column, std::span<const std::size_t> others) const {
  if (!profile(column).unique()) return false;
  if (!name(column).empty() && suggests(column, Topic::kIndex)) return true;
  // In "id,manager" the ids are those of nodes.
  const bool referred_to =
      bare_name(name(column)) == "id" && std::ranges::any_of(others, [&](std::size_t other) {
        return other != column &&
               (profile(column).overlaps(profile(other)) || bare_name(name(other)).starts_with("parent"));
      });
  return suggests(column, Topic::kRowKey) && !referred_to && names().size() > 2;
}

bool EdgeColumns::is_name_of(std::size_t column, std::size_t other) const {
  constexpr std::size_t kFewestValues = 3;
  if (column == other) return false;
  if (is_display_name(name(column), name(other))) return true;
  const std::size_t distinct = profile(column).distinct();
  if (distinct != profile(other).distinct()) return false;
  std::set<std::pair<std::string_view, std::string_view>> pairs;
  for (const SampleRow& row : sample()) pairs.emplace(row.cell(column), row.cell(other));
  if (pairs.size() != distinct) return false;
  // The two go together one to one, which is no accident if they repeat, or are called "title" and
  // "movie_id".
  const std::string bare = bare_name(name(column));
  if ((bare == "name" || bare == "title") && column == other + 1 && suggests(other, Topic::kId)) return true;
  return other < column && distinct >= kFewestValues && 2 * distinct <= sample().size() &&
         !profile(column).overlaps(profile(other));
}

/// Its name if that is plain and its own, else its number.
std::string EdgeColumns::reference(std::size_t column) const {
  const std::string& own = name(column);
  const bool plain = !own.empty() && std::ranges::all_of(own, [](char character) {
    return absl::ascii_isalnum(character) || character == '_';
  });
  if (plain && std::ranges::count(names(), own) == 1) return own;
  // A column that is called 2 would be taken for the second, but none is for 02.
  const std::string number = std::to_string(column + 1);
  return std::ranges::count(names(), number) > 0 ? "0" + number : number;
}

Message EdgeColumns::option(Ends ends, Role role, std::size_t column) const {
  std::string text = fmt::format("source={},target={}", reference(ends.source), reference(ends.target));
  if (role != Role::kNone) text += fmt::format(",{}={}", name_of(role), reference(column));
  return mention("columns", text);
}

Message EdgeColumns::option_for_ends_only(Ends ends) const {
  return mention("columns", fmt::format("{},{}", reference(ends.source), reference(ends.target)));
}

std::string EdgeColumns::listing() const {
  std::vector<std::string> columns;
  for (std::size_t column = 0; column < names().size(); ++column) {
    const std::string_view first = sample().empty() ? "" : sample().front().cell(column);
    columns.push_back(fmt::format("{} ({})", name(column).empty() ? std::to_string(column + 1) : name(column),
                                  shown(first)));
  }
  return "the columns are " + listed(columns);
}

}  // namespace amble
