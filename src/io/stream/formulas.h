#pragma once

#include <algorithm>
#include <string_view>

// A spreadsheet runs a cell that looks like a formula, unless it starts with an apostrophe. Writers add one,
// and readers take it off.

namespace amble {

/// Whether the cell is a formula after any apostrophes, so that text which has them of its own reads back
/// too.
/// +, - and @ also start numbers and handles; they do harm only with a call, a program or another sheet.
inline bool needs_apostrophe(std::string_view cell) {
  cell.remove_prefix(std::min(cell.find_first_not_of('\''), cell.size()));
  const bool signed_or_handle = cell.starts_with('+') || cell.starts_with('-') || cell.starts_with('@');
  return cell.starts_with('=') || (signed_or_handle && cell.find_first_of("(|!") != std::string_view::npos);
}

inline std::string_view without_added_apostrophe(std::string_view cell) {
  return cell.starts_with('\'') && needs_apostrophe(cell) ? cell.substr(1) : cell;
}

}  // namespace amble
