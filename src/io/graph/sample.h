#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "io/stream/rows.h"

namespace amble {

/// One of the first rows of a table, from which its shape is concluded.
struct SampleRow {
  std::vector<std::string> cells;
  std::string text;
  std::uint64_t line = 0;
  /// Whether it may be a comment.
  bool marked = false;

  /// Empty past the row's end.
  std::string_view cell(std::size_t column) const {
    return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
  }
};

using Sample = std::span<const SampleRow>;

inline constexpr std::size_t kSampleRows = 200;
/// What R, Python, spreadsheets and databases write for a value that is missing.
inline constexpr std::array<std::string_view, 10> kMissingWords = {"NA",  "N/A",  "#N/A", "<NA>", "NaN",
                                                                   "nan", "None", "NULL", "null", "\\N"};

/// The first rows of `head`. A row that cannot be split ends the sample, for the reader to report.
std::vector<SampleRow> take_sample(Piece head, Dialect dialect, bool may_have_comments = true);

/// Removes the first line from `piece`, and returns it without the blanks around it.
std::string_view take_line(Piece& piece);

/// Whether the row starts as comments do, with # or %.
bool is_marked(std::string_view row_text);
/// The error for a marked row that may be data.
InputError comment_in_doubt(std::string_view file_name, const Row& row);
/// A finite number, with either decimal mark.
std::optional<double> numeric_value(std::string_view cell);
bool is_numeric(std::string_view cell);
/// Whether it is empty or one of kMissingWords.
bool is_missing_number(std::string_view cell);
/// What NetworkX writes after the ends: "{'weight': 2}".
bool is_attribute_dictionary(std::string_view cell);
/// The commonest number of cells; the larger on a tie. Rows that look like comments do not count.
std::size_t usual_width(Sample rows);
/// Whether the column holds something, and only numbers.
bool all_numeric(Sample rows, std::size_t column);
bool all_empty(Sample rows, std::size_t column);

}  // namespace amble
