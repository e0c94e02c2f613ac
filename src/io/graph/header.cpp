#include "io/graph/header.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <set>
#include "io/graph/column_profile.h"

namespace amble {
namespace {

/// Whether the cell is an address, or a code like those below it: "n1" above "n27", "node_a" above "node_c".
bool looks_like_id(std::string_view cell, Sample below, std::size_t column) {
  constexpr std::size_t kManyDigits = 4;
  const auto digits = static_cast<std::size_t>(std::ranges::count_if(cell, absl::ascii_isdigit));
  if (cell.find("://") != std::string_view::npos || cell.find('@', 1) != std::string_view::npos) return true;
  const std::string shape = shape_of(cell);
  const auto stem = [](std::string_view text) { return text.substr(0, text.size() - 1); };
  return std::ranges::any_of(below, [&](const SampleRow& row) {
    const std::string_view other = row.cell(column);
    if (digits == 0) return cell.size() > 3 && stem(other) == stem(cell) && names_one_of_two(cell);
    return shape_of(other) == shape || (digits >= kManyDigits && other.size() == cell.size());
  });
}

/// Whether the cell is a word, and all those below it are codes: "buyer" above "u1" and "u27".
bool heads_codes(std::string_view cell, Sample below, std::size_t column) {
  const auto has_digit = [](std::string_view text) { return std::ranges::any_of(text, absl::ascii_isdigit); };
  return !cell.empty() && !has_digit(cell) && below.size() > 1 &&
         std::ranges::all_of(below,
                             [&](const SampleRow& row) { return row.marked || has_digit(row.cell(column)); });
}

/// How many cells are usual names of columns. One like "user_id" counts twice.
std::size_t count_column_names(const SampleRow& row, TableKind kind) {
  std::size_t count = 0;
  for (const std::string& cell : row.cells) {
    const bool id = bare_name(cell).ends_with("id") && suggests(cell, Topic::kId);
    if (is_column_name(cell, kind)) count += id ? 2 : 1;
  }
  return count;
}

bool has_known_names(const SampleRow& row, TableKind kind) {
  if (kind == TableKind::kEdges && row.cells.size() >= 2) {
    const std::string& first = row.cells[0];
    // "a b" and "1 2" are likelier data than names.
    const bool may_be_names = first.size() > 1 || first == "u";
    const auto pairs_with = [&](std::string_view other) {
      return may_be_names && !other.empty() && name_same_thing(first, other) && first != other;
    };
    if (!named_ends(row.cells).empty() || pairs_with(row.cells[1])) return true;
    // The relation may stand between the ends. A plain "type" is also a predicate in data.
    const bool relation = known_name(row.cells[1], kind).role == Role::kRelation && row.cells[1] != "type";
    if (row.cells.size() > 2 && (relation || (names_one_of_two(first) && pairs_with(row.cells[2]))))
      return true;
  }
  return std::ranges::any_of(row.cells, [&](const std::string& cell) {
    const Role role = known_name(cell, kind).role;
    const bool among_ends = &cell < row.cells.data() + std::min<std::size_t>(row.cells.size(), 2);
    return role != Role::kNone && (kind == TableKind::kNodes || !among_ends);
  });
}

/// Whether the row holds the columns that the user asks for by name.
bool has_requested_names(const SampleRow& row, const TableOptions& options) {
  if (!options.columns) return false;
  const std::vector<std::string> entries = absl::StrSplit(*options.columns, ',');
  return std::ranges::all_of(entries, [&](const std::string& entry) {
    const std::string name = plain_name(entry.substr(entry.find('=') + 1));
    return !name.empty() && !is_numeric(name) &&
           std::ranges::any_of(row.cells, [&](const std::string& cell) { return plain_name(cell) == name; });
  });
}

/// A row with a number is data, but a column may be called 2024, pandas calls its columns 0, 1, 2, and a
/// matrix may number its own.
RowKind classify_numbers(const SampleRow& row, Sample below) {
  constexpr std::size_t kNarrowestMatrix = 4;
  const auto heads_numbers = [&](std::size_t column) {
    return !row.cell(column).empty() && !is_numeric(row.cell(column)) && all_numeric(below, column);
  };
  if (heads_numbers(0) && heads_numbers(1)) return RowKind::kHeader;
  const std::size_t skipped = row.cells.front().empty() ? 1 : 0;
  const std::set<std::string_view> distinct(row.cells.begin(), row.cells.end());
  if (distinct.size() == row.cells.size() && distinct.size() >= kNarrowestMatrix &&
      (skipped > 0 || heads_numbers(0)) && ColumnProfile(below, 0).unique()) {
    return RowKind::kHeader;
  }
  for (std::size_t column = skipped; column < row.cells.size(); ++column) {
    if (row.cells[column] != std::to_string(column - skipped)) return RowKind::kData;
  }
  if (skipped > 0 && !all_empty(below, 0)) return RowKind::kHeader;
  // So many numbers in order are no link, and a square matrix has no row to spare.
  const std::size_t width = row.cells.size();
  if (skipped == 0 && width >= kNarrowestMatrix && usual_width(below) == width &&
      (width == kNarrowestMatrix ? below.size() == width : below.size() + 1 != width)) {
    return RowKind::kHeader;
  }
  const bool numbers_below =
      std::ranges::any_of(below, [](const SampleRow& other) { return is_numeric(other.cell(0)); });
  return numbers_below || skipped > 0 ? RowKind::kData : RowKind::kInDoubt;
}

RowKind classify_words(const SampleRow& row, Sample below, TableKind kind) {
  std::size_t above_numbers = 0;
  std::size_t above_codes = 0;
  bool like_ids = false;
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    const std::string& cell = row.cells[column];
    like_ids |= cell.starts_with('{') || looks_like_id(cell, below, column);
    above_numbers += (!cell.empty() || column == 0) && all_numeric(below, column) ? 1 : 0;
    above_codes += heads_codes(cell, below, column) ? 1 : 0;
  }
  const std::size_t names = count_column_names(row, kind);
  // The names of a matrix's columns come again in its rows.
  if (above_numbers < 2 && (recurs(row, below) || (like_ids && names < 2))) return RowKind::kData;
  const bool alone = below.empty() && row.cells.size() <= 2 && named_ends(row.cells).empty();
  if (names >= 2 || (has_known_names(row, kind) && !alone)) return RowKind::kNamedHeader;
  if (above_numbers > 0 || (above_codes > 0 && names + above_codes >= 2)) return RowKind::kHeader;
  return below.empty() ? RowKind::kData : RowKind::kInDoubt;
}

}  // namespace

bool recurs(const SampleRow& row, Sample below) {
  return std::ranges::any_of(below, [&](const SampleRow& other) {
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      const std::string& cell = row.cells[column];
      if (!cell.empty() && (cell == other.cell(column) || (column < 2 && cell == other.cell(1 - column)))) {
        return true;
      }
    }
    return false;
  });
}

bool has_own_names(const SampleRow& row, TableKind kind) {
  const auto has = [&](Role role) {
    return std::ranges::any_of(row.cells,
                               [&](const std::string& cell) { return plain_name(cell) == name_of(role); });
  };
  return kind == TableKind::kEdges ? has(Role::kSource) && has(Role::kTarget) : has(Role::kNode);
}

RowKind classify_row(const SampleRow& row, Sample below, const TableOptions& options) {
  if (has_own_names(row, options.kind) || has_requested_names(row, options)) return RowKind::kNamedHeader;
  // A header comes again where files were joined.
  std::vector<SampleRow> others(below.begin(), below.end());
  std::erase_if(others, [&](const SampleRow& other) { return other.cells == row.cells; });
  if (std::ranges::none_of(row.cells, is_numeric)) return classify_words(row, others, options.kind);
  if (below.empty()) return RowKind::kData;

  // pandas calls a count 0, so the words beside such a number decide.
  SampleRow words = row;
  const bool plain_zero = std::ranges::count_if(row.cells, is_numeric) == 1 && row.cells.back() == "0";
  std::ranges::replace_if(words.cells, is_numeric, "");
  if ((plain_zero || count_column_names(words, options.kind) >= 2) && !is_numeric(row.cells[0])) {
    const RowKind kind = classify_words(words, others, options.kind);
    if (kind == RowKind::kNamedHeader || (kind != RowKind::kData && !words.cell(1).empty())) return kind;
  }
  return classify_numbers(row, below);
}

}  // namespace amble
