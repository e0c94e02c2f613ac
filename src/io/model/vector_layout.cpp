#include "io/model/vector_layout.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace amble {
namespace {

/// A copy of one of the first rows.
struct Sample {
  std::vector<std::string> cells;
  std::string text;
  std::uint64_t line = 0;
  /// Among the cells after the first.
  std::size_t numbers = 0;
};

std::vector<Sample> sample_rows(Piece head, const VectorLayout& layout) {
  constexpr std::size_t kMostRows = 64;
  std::vector<Sample> rows;
  RowSplitter splitter(head, layout.dialect, {});
  try {
    for (Row row; rows.size() < kMostRows && next_vector_row(splitter, layout.dialect, row);) {
      const auto numbers = std::count_if(row.cells.begin() + 1, row.cells.end(), [&](std::string_view cell) {
        return parse_number(cell, layout.decimal_mark).has_value();
      });
      rows.push_back({{row.cells.begin(), row.cells.end()},
                      std::string(row.text),
                      row.line,
                      static_cast<std::size_t>(numbers)});
    }
  } catch (const InputError&) {
    return rows;  // A quote that this dialect cannot close. If it is the right one, reading will say so.
  }
  return rows;
}

/// The dialect that finds the most numbers in rows of one width. guess_dialect() would be misled by ids such
/// as "a,b", which word2vec's format does not quote.
VectorLayout best_dialect(Piece head, std::string_view delimiters, bool quotes) {
  VectorLayout best;
  std::size_t most = 0;
  for (const char delimiter : delimiters) {
    for (const char decimal_mark : {'.', ','}) {
      VectorLayout layout{{delimiter, quotes}, decimal_mark};
      std::map<std::size_t, std::size_t> numbers_by_width;
      for (const Sample& row : sample_rows(head, layout)) {
        layout.width = row.cells.size();
        if (const std::size_t numbers = numbers_by_width[layout.width] += row.numbers; numbers > most) {
          most = numbers;
          best = layout;
        }
      }
    }
  }
  return best;
}

bool names_ids(const std::string& cell) {
  static const std::set<std::string> kNames = {"node", "id",  "node_id", "node id", "nodeid",
                                               "name", "key", "word",    "entity",  "vertex"};
  return kNames.contains(absl::AsciiStrToLower(cell));
}

bool names_annotation(const std::string& cell) {
  static const std::set<std::string> kNames = {"label",   "labels", "class", "type",
                                               "cluster", "text",   "index"};
  return kNames.contains(absl::AsciiStrToLower(cell));
}

/// As pandas names the columns of an array.
bool has_numbered_columns(const Sample& row) {
  constexpr std::size_t kBeyondChance = 5;
  const std::size_t first = row.cells.size() > 1 && row.cells[1] == "1" ? 1 : 0;
  for (std::size_t column = 1; column < row.cells.size(); ++column) {
    if (row.cells[column] != std::to_string(first + column - 1)) return false;
  }
  return row.cells[0].empty() || names_ids(row.cells[0]) || row.cells.size() >= kBeyondChance;
}

bool is_header(const Sample& row, std::size_t width) {
  if (row.cells.size() != width) return false;
  const bool index_then_ids = row.cells[0].empty() && names_ids(row.cells[1]);
  return row.numbers == 0 || index_then_ids || has_numbered_columns(row);
}

/// Accepts rows with some faults, so that a faulty first vector is reported and not skipped as a title.
bool is_data(const Sample& row, std::size_t width) {
  if (row.cells.size() == width) return row.numbers > 0;
  return row.cells.size() > 2 && 2 * row.numbers >= row.cells.size() && !row.text.starts_with('#');
}

/// Columns called d0, d1, d10, d2, as sorting by name leaves them, go back into the order of their numbers.
void order_by_titles(std::vector<std::size_t>& columns, const Sample& header) {
  const auto stem_and_number = [&](std::size_t column) {
    const std::string_view title = header.cells[column];
    const std::size_t digits = title.find_last_not_of("0123456789") + 1;
    return std::pair(title.substr(0, digits), parse_number(title.substr(digits)));
  };
  const auto is_numbered_alike = [&](std::size_t column) {
    const auto [stem, number] = stem_and_number(column);
    return number && stem == stem_and_number(columns[0]).first;
  };
  if (std::ranges::all_of(columns, is_numbered_alike)) std::ranges::stable_sort(columns, {}, stem_and_number);
}

void choose_by_header(VectorLayout& layout, const Sample& header, std::span<const Sample> rows,
                      const std::string& name, const Control& control) {
  const auto found = std::ranges::find_if(header.cells, names_ids);
  if (found != header.cells.end()) layout.id_column = static_cast<std::size_t>(found - header.cells.begin());
  for (std::size_t column = 0; column < layout.width; ++column) {
    if (column == layout.id_column) continue;
    const std::string& title = header.cells[column];
    const bool has_numbers = std::ranges::any_of(rows, [&](const Sample& row) {
      return column < row.cells.size() && parse_number(row.cells[column], layout.decimal_mark);
    });
    if (has_numbers && !title.empty() && !names_ids(title) && !names_annotation(title)) {
      layout.value_columns.push_back(column);
    } else {
      control.note(
          fmt::format("{}: column {}, {}, is not part of the vectors.", name, column + 1, shown(title)));
    }
  }
  check_dimensions(layout.value_columns.size(), name);
  order_by_titles(layout.value_columns, header);
}

void choose_id_then_values(VectorLayout& layout, std::uint64_t dimensions, const std::string& name) {
  check_dimensions(dimensions, name);
  layout.width = dimensions + 1;
  layout.value_columns.resize(dimensions);
  std::iota(layout.value_columns.begin(), layout.value_columns.end(), 1);
}

/// Rows of numbers alone would otherwise lose their first dimension to the ids.
void refuse_rows_without_ids(std::span<const Sample> rows, char decimal_mark, const std::string& name) {
  const auto starts_with_fraction = [&](const Sample& row) {
    const double number = parse_number(row.cells[0], decimal_mark).value_or(0);
    return std::isfinite(number) && number != std::floor(number);
  };
  if (2 * std::ranges::count_if(rows, starts_with_fraction) <= std::ssize(rows)) return;
  throw error_at(name, rows[0].line,
                 "the rows start with numbers, not ids. Add a first column of ids or, if these are the ids, "
                 "a header that calls it node.");
}

VectorLayout table_layout(Piece head, const std::string& name, const Control& control) {
  VectorLayout layout = best_dialect(head, "\t;|, ", true);
  if (layout.width == 0)
    throw InputError(name + ": holds no vectors. Each row needs an id and then its numbers.");
  const std::vector<Sample> rows = sample_rows(head, layout);
  auto first = std::ranges::find_if(
      rows, [&](const Sample& row) { return is_header(row, layout.width) || is_data(row, layout.width); });
  // A title can have as many words as a row has cells.
  while (first->numbers == 0 && first + 1 != rows.end() && is_header(first[1], layout.width) &&
         std::ranges::none_of(first->cells, names_ids)) {
    ++first;
  }
  if (first != rows.begin()) {
    control.note(
        fmt::format("{}: the lines above line {} are not vectors, and were skipped.", name, first->line));
  }
  const Sample* header = is_header(*first, layout.width) ? &*first++ : nullptr;
  layout.first_line = header != nullptr ? header->line + count_lines(header->text) + 1 : first->line;
  if (header != nullptr) {
    choose_by_header(layout, *header, {first, rows.end()}, name, control);
  } else {
    choose_id_then_values(layout, layout.width - 1, name);
  }
  if (header == nullptr || std::ranges::none_of(header->cells, names_ids)) {
    refuse_rows_without_ids({first, rows.end()}, layout.decimal_mark, name);
  }
  return layout;
}

std::optional<VectorLayout> word2vec_layout(Piece head, const std::string& name) {
  RowSplitter lines(head, {kBlanks, false}, name);
  for (Row row; lines.next(row);) {
    const std::optional<Counts> counts = Counts::parse(row.text);
    if (!counts && row.cells[0].starts_with('#') && row.cells.size() > 1 && !parse_number(row.cells.back()))
      continue;
    if (!counts) break;
    VectorLayout layout = best_dialect(
        {{row.text.data() + row.text.size(), head.text.data() + head.text.size()}}, "\t ", false);
    // Then it was a vector of one number.
    if (layout.width == 2 && counts->dimensions != 1) break;
    choose_id_then_values(layout, counts->dimensions, name);
    layout.counts = counts;
    layout.first_line = row.line + 1;
    return layout;
  }
  return std::nullopt;
}

}  // namespace

bool next_vector_row(RowSplitter& splitter, Dialect dialect, Row& row) {
  if (!splitter.next(row)) return false;
  while (row.cells.back().empty()) row.cells.pop_back();
  if (dialect.delimiter != kBlanks && dialect.quotes) return true;
  // In word2vec's and GloVe's text only spaces and tabs end an id. Published files have ids that are a
  // no-break space, or that differ from another id by one, which the splitter has dropped.
  const std::string_view text =
      row.text.substr(row.text.find_first_not_of(dialect.delimiter == kBlanks ? " \t" : " "));
  std::string_view id = text.substr(0, text.find_first_of(dialect.delimiter == kBlanks ? " \t" : "\t"));
  id = id.substr(0, id.find_last_not_of(' ') + 1);
  if (dialect.quotes && id.find('"') != std::string_view::npos) return true;
  if (dialect.delimiter == kBlanks && id.find(row.cells[0]) == std::string_view::npos) {
    row.cells.insert(row.cells.begin(), id);
  } else {
    row.cells[0] = id;
  }
  return true;
}

VectorLayout layout_of(Piece head, const std::string& name, const Control& control) {
  if (auto layout = word2vec_layout(head, name)) return *std::move(layout);
  return table_layout(head, name, control);
}

}  // namespace amble
