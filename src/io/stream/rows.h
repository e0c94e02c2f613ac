#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/stream/text_source.h"

namespace amble {

/// As a delimiter, runs of spaces and tabs.
inline constexpr char kBlanks = ' ';
/// As a delimiter, none: each line is one cell.
inline constexpr char kNoDelimiter = '\n';

/// As a delimiter, "::". Text never holds this character.
inline constexpr char kDoubleColon = '\0';

struct Dialect {
  char delimiter = kBlanks;
  /// Whether "..." encloses a cell. Between tabs or blanks, a quote that encloses no cell is a character.
  bool quotes = true;
  /// Whether quotes in a tab-separated file may enclose a tab, which lets two stray ones join cells.
  bool quoted_tabs = false;
};

struct Row {
  /// Without their quotes, or the blanks around them.
  std::vector<std::string_view> cells;
  /// The row as typed, without its line end.
  std::string_view text;
  std::uint64_t line = 0;
};

/// Whole rows, and the number of their first line.
struct Piece {
  std::string_view text;
  std::uint64_t line = 1;
};

/// Splits a piece into rows. Cells are valid while the splitter and the piece's text live.
class RowSplitter {
 public:
  RowSplitter(Piece piece, Dialect dialect, std::string_view file_name);

  /// The next row that has a cell that is not empty. Throws InputError for a quote that is never closed.
  bool next(Row& row);
  /// Takes up to `most` rows for as long as they are plain: one line of `width` cells, none of which is empty
  /// or has a blank, a quote or a comment's mark at an end, and the first of which is not `header`. Returns
  /// their number, and leaves their cells, as next() would give them, at the start of `cells`.
  std::size_t next_plain(std::size_t width, std::size_t most, std::string_view header,
                         std::vector<std::string_view>& cells);
  /// The line that comes next.
  std::uint64_t line() const { return line_; }

 private:
  void split(Row& row);
  std::optional<std::string_view> quoted_cell();
  std::optional<std::string_view> dictionary_cell();
  std::string_view plain_cell();
  void skip_blanks();

  std::string_view text_;
  std::size_t at_ = 0;
  std::uint64_t line_;
  Dialect dialect_;
  std::string_view file_name_;
  std::deque<std::string> unescaped_;
};

/// Streams a text file, row by row or in pieces for parallel splitting.
class RowReader {
 public:
  explicit RowReader(TextSource source);
  explicit RowReader(const std::filesystem::path& path, const std::optional<std::string>& encoding = {});

  const std::string& name() const { return source_.name(); }
  /// The first unread text, which may end within a line. Valid until anything is read.
  std::string_view start();
  /// All the unread text, for a format that has no rows.
  std::string take_rest();
  /// The first unread lines, to guess from. Valid until anything is read.
  Piece head();
  /// Drops the lines of the head that come before `line`.
  void skip_to(std::uint64_t line);
  void set_dialect(Dialect dialect) { dialect_ = dialect; }
  Dialect dialect() const { return dialect_; }

  /// The next row, valid until the next call. Not to be mixed with next_pieces().
  bool next(Row& row);
  /// About `bytes` more of the file, in order; empty at its end. They stay valid during the next call, so
  /// that one thread can read on while others split them.
  std::vector<Piece> next_pieces(std::size_t bytes);
  /// Leaves only the rows that belong to a stretch of the file, which has `size` bytes. A file that cannot be
  /// cut belongs to the stretch that has its middle. Line numbers mean nothing after this, and
  /// next_pieces() throws InputError if the stretch ends within a row.
  void keep_only(ByteStretch stretch, std::uint64_t size);
  void verify() { source_.verify(); }

 private:
  void read_more(std::size_t bytes);

  TextSource source_;
  Dialect dialect_;
  /// Text that was not handed out yet, which starts at line_.
  std::string unread_;
  std::uint64_t line_ = 1;
  bool more_ = true;
  bool cut_short_ = false;
  std::array<std::string, 2> handed_out_;
  std::size_t turn_ = 0;
  std::optional<RowSplitter> splitter_;
};

/// The whole of `text` as a number with the given decimal mark. "nan" and "inf" are numbers.
std::optional<double> parse_number(std::string_view text, char decimal_mark = '.');

}  // namespace amble
