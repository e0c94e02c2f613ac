#include "io/graph/sample.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cmath>
#include <map>
#include "base/compose.h"

namespace amble {

std::vector<SampleRow> take_sample(Piece head, Dialect dialect, bool may_have_comments) {
  std::vector<SampleRow> rows;
  RowSplitter splitter(head, dialect, {});
  Row row;
  try {
    while (rows.size() < kSampleRows && splitter.next(row)) {
      rows.push_back({{row.cells.begin(), row.cells.end()},
                      std::string(row.text),
                      row.line,
                      may_have_comments && is_marked(row.text)});
    }
  } catch (const InputError&) {
    return rows;
  }
  return rows;
}

std::string_view take_line(Piece& piece) {
  std::string_view line = piece.text.substr(0, piece.text.find('\n'));
  piece.text.remove_prefix(std::min(line.size() + 1, piece.text.size()));
  ++piece.line;
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  return line.substr(0, line.find_last_not_of(" \t") + 1);
}

bool is_marked(std::string_view row_text) {
  const auto first = std::ranges::find_if(row_text, [](char character) { return character != ' '; });
  return first != row_text.end() && (*first == '#' || *first == '%');
}

InputError comment_in_doubt(std::string_view file_name, const Row& row) {
  return error_at(file_name, row.line,
                  compose("{} may be a comment or data; say which with {} or {}", shown(row.text),
                          mention("comments", true), mention("comments", false)));
}

std::optional<double> numeric_value(std::string_view cell) {
  if (cell.empty() || !absl::ascii_isdigit(cell.back())) return std::nullopt;
  const std::optional<double> number =
      parse_number(cell, cell.find(',') == std::string_view::npos ? '.' : ',');
  return number && std::isfinite(*number) ? number : std::nullopt;
}

bool is_numeric(std::string_view cell) {
  return numeric_value(cell).has_value();
}

bool is_missing_number(std::string_view cell) {
  return cell.empty() || cell == "n/a" || std::ranges::find(kMissingWords, cell) != kMissingWords.end();
}

bool is_attribute_dictionary(std::string_view cell) {
  return cell == "{}" || cell.starts_with("{'");
}

std::size_t usual_width(Sample rows) {
  std::map<std::size_t, std::size_t> counts;
  for (const SampleRow& row : rows) counts[row.cells.size()] += row.marked ? 0 : 1;
  std::pair<std::size_t, std::size_t> best;
  for (const auto& [width, count] : counts) best = std::max(best, {count, width});
  return best.second;
}

bool all_numeric(Sample rows, std::size_t column) {
  return !all_empty(rows, column) && std::ranges::all_of(rows, [&](const SampleRow& row) {
    return row.cell(column).empty() || is_numeric(row.cell(column)) || row.marked;
  });
}

bool all_empty(Sample rows, std::size_t column) {
  return std::ranges::all_of(rows,
                             [&](const SampleRow& row) { return row.cell(column).empty() || row.marked; });
}

}  // namespace amble
