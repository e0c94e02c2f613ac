#include "io/graph/header.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>

namespace amble {
namespace {

/// The cell with each run of digits as one 0: "n0" for "n17".
std::string shape_of(std::string_view cell) {
  std::string shape;
  for (const char character : cell) {
    const bool digit = absl::ascii_isdigit(character);
    if (!digit || !shape.ends_with('0')) shape += digit ? '0' : character;
  }
  return shape;
}

/// Whether the cell is an address, or a code like those below it: "n1" above "n27".
bool looks_like_id(std::string_view cell, Sample below, std::size_t column) {
  constexpr std::size_t kManyDigits = 4;
  const auto digits = static_cast<std::size_t>(std::ranges::count_if(cell, absl::ascii_isdigit));
  if (cell.find("://") != std::string_view::npos || cell.find('@', 1) != std::string_view::npos) return true;
  const std::string shape = shape_of(cell);
  return digits > 0 && std::ranges::any_of(below, [&](const SampleRow& row) {
           const std::string_view other = row.cell(column);
           return shape_of(other) == shape || (digits >= kManyDigits && other.size() == cell.size());
         });
}

bool has_known_names(const SampleRow& row, TableKind kind) {
  if (kind == TableKind::kEdges && row.cells.size() >= 2) {
    const std::string& first = row.cells[0];
    // "a b" and "1 2" are likelier data than names.
    const bool may_be_names = first.size() > 1 || first == "u";
    if (named_ends(row.cells) ||
        (may_be_names && name_same_thing(first, row.cells[1]) && first != row.cells[1])) {
      return true;
    }
  }
  return std::ranges::any_of(row.cells, [&](const std::string& cell) {
    const Role role = known_name(cell, kind).role;
    const bool among_ends = &cell < row.cells.data() + std::min<std::size_t>(row.cells.size(), 2);
    return role != Role::kNone && (kind == TableKind::kNodes || !among_ends);
  });
}

/// Whether the row holds the columns that --columns asks for by name.
bool has_requested_names(const SampleRow& row, const TableOptions& options) {
  if (!options.columns) return false;
  const std::vector<std::string> entries = absl::StrSplit(*options.columns, ',');
  return std::ranges::all_of(entries, [&](const std::string& entry) {
    const std::string name = plain_name(entry.substr(entry.find('=') + 1));
    return !name.empty() && !is_numeric(name) &&
           std::ranges::any_of(row.cells, [&](const std::string& cell) { return plain_name(cell) == name; });
  });
}

/// A row with a number is data, but a column may be called 2024, and pandas calls its columns 0, 1, 2.
Verdict judge_numbers(const SampleRow& row, Sample below) {
  const auto heads_numbers = [&](std::size_t column) {
    return !row.cell(column).empty() && !is_numeric(row.cell(column)) && all_numeric(below, column);
  };
  if (heads_numbers(0) && heads_numbers(1)) return Verdict::kHeader;
  const std::size_t skipped = row.cells.front().empty() ? 1 : 0;
  for (std::size_t column = skipped; column < row.cells.size(); ++column) {
    if (row.cells[column] != std::to_string(column - skipped)) return Verdict::kData;
  }
  if (skipped > 0 && !all_empty(below, 0)) return Verdict::kHeader;
  const bool numbers_below =
      std::ranges::any_of(below, [](const SampleRow& other) { return is_numeric(other.cell(0)); });
  return numbers_below || skipped > 0 ? Verdict::kData : Verdict::kInDoubt;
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

Verdict judge_row(const SampleRow& row, Sample below, const TableOptions& options) {
  if (has_own_names(row, options.kind) || has_requested_names(row, options)) return Verdict::kNamedHeader;
  if (std::ranges::any_of(row.cells, is_numeric))
    return below.empty() ? Verdict::kData : judge_numbers(row, below);
  // A header comes again where files were joined.
  std::vector<SampleRow> others(below.begin(), below.end());
  std::erase_if(others, [&](const SampleRow& other) { return other.cells == row.cells; });
  if (recurs(row, others)) return Verdict::kData;

  bool above_numbers = false;
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    const std::string& cell = row.cells[column];
    if (cell.starts_with('{') || looks_like_id(cell, others, column)) return Verdict::kData;
    above_numbers |= (!cell.empty() || column == 0) && all_numeric(others, column);
  }
  if (has_known_names(row, options.kind) &&
      (!others.empty() || row.cells.size() > 2 || named_ends(row.cells))) {
    return Verdict::kNamedHeader;
  }
  if (above_numbers) return Verdict::kHeader;
  return others.empty() ? Verdict::kData : Verdict::kInDoubt;
}

}  // namespace amble
