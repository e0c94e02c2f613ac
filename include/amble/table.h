#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace amble {

/// One value of a table; monostate, NaN and "" mean that it is missing. Text is UTF-8 and is not copied: it
/// must outlive the call that reads the table. As an id, 7 and 7.0 are "7".
using Cell = std::variant<std::monostate, std::string_view, std::int64_t, double>;

struct Column {
  std::string name;
  /// Writes the cells of the rows from `first_row` on, a few thousand at a time. Called from several
  /// threads at once.
  std::function<void(std::uint64_t first_row, std::span<Cell> cells)> fill;
};

/// A view of a table in the caller's memory, read by the same rules as a file. Errors count rows from 0.
struct Table {
  /// What errors call it: "the edge table", or the name of the file that it came from.
  std::string name;
  std::uint64_t rows = 0;
  /// With no names at all, the table is read like a file without a header.
  std::vector<Column> columns;
};

}  // namespace amble
