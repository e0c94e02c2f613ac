#pragma once

#include <optional>
#include <string>
#include <vector>

#include "amble/message.h"
#include "io/graph/column_names.h"
#include "io/graph/sample.h"

namespace amble {

/// What the user said about one table.
struct TableOptions {
  TableKind kind = TableKind::kEdges;
  std::optional<bool> header;
  std::optional<char> delimiter;
  std::optional<std::string> columns;
  std::optional<bool> comments;

  /// Names the option for this kind of table: header or node_header.
  Message mention(std::string_view name, OptionValue value = {}) const;
};

/// The shape of a table, concluded from its first rows.
struct Layout {
  Dialect dialect;
  /// Empty when there is no header.
  std::vector<std::string> names;
  std::size_t width = 0;
  /// The first rows of data.
  std::vector<SampleRow> sample;
  std::uint64_t first_line = 1;
  /// The comment lines above the table.
  std::vector<std::string> comments;
  /// Whether rows of data that start with # or % are comments; unset when each must be judged by its shape.
  std::optional<bool> has_comments;
  /// Whether the first row, which is read as data, might be a header: only the whole table can tell.
  bool header_in_doubt = false;
  /// The numbers on a line above the rows, which should count them.
  std::vector<std::uint64_t> counts;
  std::vector<Message> guesses;

  /// Whether there is a header that does more than number the columns from 0, as pandas does.
  bool has_names() const;
};

/// Throws InputError where the first rows are ambiguous.
Layout find_layout(Piece head, const TableOptions& options, std::string_view file_name);

/// The numbers of a row that holds one to three whole numbers and nothing else; else none.
std::vector<std::uint64_t> counts_in(const SampleRow& row);

/// Throws InputError if a row that starts like a comment has the shape of the data.
void refuse_if_like_data(const Row& row, const Layout& layout, std::string_view file_name);

}  // namespace amble
