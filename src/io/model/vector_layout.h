#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/model/vector_readers.h"
#include "io/stream/rows.h"

namespace amble {

/// How a text file of vectors is laid out.
struct VectorLayout {
  Dialect dialect;
  char decimal_mark = '.';
  /// The cells of a row, less any empty ones at its end.
  std::size_t width = 0;
  std::size_t id_column = 0;
  std::vector<std::size_t> value_columns;
  std::optional<Counts> counts;
  /// Where the vectors start.
  std::uint64_t first_line = 1;
};

/// Concludes the layout from a file's first lines, with a note for whatever it leaves out.
VectorLayout layout_of(Piece head, const std::string& name, const Control& control);

/// The next row, less any empty cells at its end. `dialect` is the splitter's.
bool next_vector_row(RowSplitter& splitter, Dialect dialect, Row& row);

}  // namespace amble
