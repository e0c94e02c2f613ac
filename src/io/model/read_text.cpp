#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <map>

#include "base/threads.h"
#include "io/model/total_rows.h"
#include "io/model/vector_layout.h"
#include "io/model/vector_readers.h"

namespace amble {
namespace {

struct ParsedPiece {
  StringList ids;
  std::vector<float> values;
  /// The lines of the vectors that have a label of totals, by their index in the piece.
  std::map<std::size_t, std::uint64_t> possible_totals;
  /// The lines of rows that have such a label and no whole vector.
  std::vector<std::uint64_t> totals;
  /// Kept, so that the first error in the file is reported, whichever thread is first.
  std::exception_ptr error;
};

/// Straight to a float: by way of a double, a number would be rounded twice.
bool parse_float(std::string_view text, char decimal_mark, float& value) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const char* const end = text.data() + text.size();
  const auto [stop, error] = fast_float::from_chars_advanced(
      text.data(), end, value, fast_float::parse_options(fast_float::chars_format::general, decimal_mark));
  return stop == end && error != std::errc::invalid_argument && std::isfinite(value);
}

InputError wrong_width(const Row& row, const VectorLayout& layout, const std::string& name) {
  const bool split_id = row.cells.size() > layout.width && !parse_number(row.cells[1], layout.decimal_mark);
  return error_at(
      name, row.line,
      fmt::format("{} cells follow {}, where {} {}. {}", row.cells.size() - 1, shown(row.cells[0]),
                  layout.counts ? "the first line promises" : "other rows have", layout.width - 1,
                  split_id ? "If the id holds the delimiter, save the vectors as CSV with quotes."
                           : "Repair or remove the row; if it is the last, the file may be cut short."));
}

/// The first column that holds no finite number, if there is one.
std::optional<std::size_t> parse_vector(const Row& row, const VectorLayout& layout, std::span<float> vector) {
  for (std::size_t index = 0; index < vector.size(); ++index) {
    const std::size_t column = layout.value_columns[index];
    if (column >= row.cells.size() || !parse_float(row.cells[column], layout.decimal_mark, vector[index]))
      return column;
  }
  return std::nullopt;
}

void parse_piece(Piece piece, const VectorLayout& layout, const std::string& name, ParsedPiece& parsed) {
  const std::size_t last_used = std::max(layout.id_column, std::ranges::max(layout.value_columns));
  std::vector<float> vector(layout.value_columns.size());
  RowSplitter splitter(piece, layout.dialect, name);
  for (Row row; next_vector_row(splitter, layout.dialect, row);) {
    const std::string_view id = layout.id_column < row.cells.size() ? row.cells[layout.id_column] : "";
    const std::optional<std::size_t> faulty = parse_vector(row, layout, vector);
    if (!layout.counts && is_total_label(id.empty() ? row.cells[0] : id)) {
      // Spreadsheets often add up only some of the columns.
      if (id.empty() || (faulty && (*faulty >= row.cells.size() || row.cells[*faulty].empty()))) {
        parsed.totals.push_back(row.line);
        continue;
      }
      parsed.possible_totals[parsed.ids.size()] = row.line;
    }
    if (row.cells.size() <= last_used || row.cells.size() > layout.width)
      throw wrong_width(row, layout, name);
    if (id.empty()) throw error_at(name, row.line, "the id is empty");
    if (faulty) {
      throw error_at(name, row.line,
                     fmt::format("{} in column {} is not a finite number. Repair or remove the row.",
                                 shown(row.cells[*faulty]), *faulty + 1));
    }
    parsed.ids.push_back(id);
    parsed.values.insert(parsed.values.end(), vector.begin(), vector.end());
  }
}

/// Returns the lines that hold totals, and no vectors.
std::vector<std::uint64_t> add_vectors(const ParsedPiece& piece, std::size_t dimensions, ColumnSums& sums,
                                       VectorList& vectors) {
  std::vector<std::uint64_t> totals = piece.totals;
  for (std::size_t index = 0; index < piece.ids.size(); ++index) {
    const auto vector = std::span(piece.values).subspan(index * dimensions, dimensions);
    if (piece.possible_totals.contains(index) && sums.match(vector)) {
      totals.push_back(piece.possible_totals.at(index));
      continue;
    }
    sums.add(vector);
    vectors.add(piece.ids[index], vector);
  }
  return totals;
}

}  // namespace

Model read_text_vectors(ByteSource source, const Control& control, const VectorConsumer& consume) {
  constexpr std::size_t kBatchBytes = std::size_t{4} << 20U;
  RowReader reader{TextSource(std::move(source))};
  const std::string& name = reader.name();
  const VectorLayout layout = layout_of(reader.head(), name, control);
  reader.skip_to(layout.first_line);
  reader.set_dialect(layout.dialect);

  const std::size_t dimensions = layout.value_columns.size();
  VectorList vectors(name, dimensions, consume);
  ColumnSums sums(dimensions);
  bool ends_in_line_end = true;
  for (std::vector<Piece> pieces = reader.next_pieces(kBatchBytes / 16), next; !pieces.empty();
       pieces.swap(next)) {
    control.throw_if_cancelled();
    std::vector<ParsedPiece> parsed(pieces.size());
    parallel_for(pieces.size() + 1, [&](std::size_t task) {
      if (task == 0) {
        next = reader.next_pieces(kBatchBytes);
        return;
      }
      ParsedPiece own;
      try {
        parse_piece(pieces[task - 1], layout, name, own);
      } catch (const InputError&) {
        own.error = std::current_exception();
      }
      parsed[task - 1] = std::move(own);
    });
    for (const ParsedPiece& piece : parsed) {
      if (piece.error) {
        reader.verify();
        std::rethrow_exception(piece.error);
      }
      for (const std::uint64_t line : add_vectors(piece, dimensions, sums, vectors))
        control.note(fmt::format("{}, line {}: a row of totals is no vector, and was skipped.", name, line));
    }
    ends_in_line_end = pieces.back().text.ends_with('\n');
  }
  const std::size_t count = vectors.size();
  Model model = std::move(vectors).to_model();
  if (layout.counts && count != layout.counts->vectors) {
    const std::string mismatch = fmt::format("{}: its first line promises {} vectors, but {} follow", name,
                                             layout.counts->vectors, count);
    if (count < layout.counts->vectors && !ends_in_line_end) {
      throw InputError(mismatch + ", and the last line is unfinished. The file is cut short: copy it again.");
    }
    // Published files have wrong counts.
    control.note(mismatch + ". All of those were read.");
  }
  return model;
}

}  // namespace amble
