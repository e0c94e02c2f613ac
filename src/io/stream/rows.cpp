#include "io/stream/rows.h"

#include <absl/strings/str_replace.h>
#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "base/memory.h"
#include "graph/limits.h"
#include "io/stream/formulas.h"

namespace amble {
namespace {

constexpr std::size_t kNone = std::string_view::npos;
constexpr std::size_t kHeadBytes = std::size_t{64} << 10U;
constexpr std::size_t kHeadLines = 24;
constexpr std::size_t kMaxHeadBytes = std::size_t{4} << 20U;
constexpr std::size_t kPieceBytes = std::size_t{48} << 10U;

bool is_blank(char character, char delimiter) {
  return character == ' ' || (character == '\t' && delimiter != '\t');
}

/// The no-break space, the ideographic space, and the byte order mark that joined files leave behind.
constexpr std::array<std::string_view, 3> kWideBlanks = {"\u00A0", "\u3000", "\uFEFF"};

bool is_ascii(char character) {
  return static_cast<unsigned char>(character) < 0x80;
}

/// The bytes that a blank at the start or the end of `text` takes; else 0.
inline std::size_t leading_blank(std::string_view text, char delimiter) {
  if (text.empty()) return 0;
  if (is_ascii(text.front())) return is_blank(text.front(), delimiter) ? 1 : 0;
  for (const std::string_view blank : kWideBlanks) {
    if (text.starts_with(blank)) return blank.size();
  }
  return 0;
}

inline std::size_t trailing_blank(std::string_view text, char delimiter) {
  if (text.empty()) return 0;
  if (is_ascii(text.back())) return is_blank(text.back(), delimiter) ? 1 : 0;
  for (const std::string_view blank : kWideBlanks) {
    if (text.ends_with(blank)) return blank.size();
  }
  return 0;
}

bool has_quotes(Dialect dialect) {
  return dialect.quotes && dialect.delimiter != kDoubleColon;
}

bool ends_cell(char character, char delimiter) {
  return character == delimiter || character == '\n' || (delimiter == kBlanks && character == '\t');
}

constexpr std::uint8_t kCheckIfFirst = 1;
constexpr std::uint8_t kCheckIfLast = 2;

/// For each byte, whether a cell that starts or ends with it needs a closer look.
constexpr auto kByteClass = [] {
  std::array<std::uint8_t, 256> classes{};
  classes[' '] = kCheckIfFirst | kCheckIfLast;
  for (const unsigned char mark : std::string_view("\"'{#%`")) classes[mark] = kCheckIfFirst;
  for (const std::string_view blank : kWideBlanks) {
    classes[static_cast<unsigned char>(blank.front())] |= kCheckIfFirst;
    classes[static_cast<unsigned char>(blank.back())] |= kCheckIfLast;
  }
  return classes;
}();

/// The first delimiter or control character from `at` on, looking at eight bytes at a time; kNone near the
/// end.
inline std::size_t next_stop(std::string_view text, std::size_t at, char delimiter) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t kEach = 0x0101010101010101;
  for (; at + 8 <= text.size(); at += 8) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, text.data() + at, 8);
    const std::uint64_t others = bytes ^ static_cast<unsigned char>(delimiter) * kEach;
    const std::uint64_t stops =
        (((bytes - ' ' * kEach) & ~bytes) | ((others - kEach) & ~others)) & 0x80 * kEach;
    if (stops != 0) return at + static_cast<std::size_t>(std::countr_zero(stops)) / 8;
  }
  return kNone;
}

/// Gives the places of a text's delimiters and control characters in turn, from a mask of 64 bytes at a time,
/// so that no cell's end has to wait for the one before.
class Stops {
 public:
  Stops(std::string_view text, std::size_t from, char delimiter)
      : text_(text), scanned_(from), delimiter_(static_cast<std::uint8_t>(delimiter)) {}

  /// kNone near the end.
  std::size_t next() {
    for (; mask_ == 0; scanned_ += kWidth) {
      if (scanned_ + kWidth > text_.size()) return kNone;
      mask_ = mask_at(text_.data() + scanned_);
    }
    return scanned_ - kWidth +
           static_cast<std::size_t>(std::countr_zero(std::exchange(mask_, mask_ & (mask_ - 1))));
  }

 private:
  static constexpr std::size_t kWidth = 64;

  std::uint64_t mask_at(const char* bytes) const {
    // Multiplying by this gathers the lowest bit of each byte in the top one.
    constexpr std::uint64_t kGather = 0x0102040810204080;
    std::array<std::uint8_t, kWidth> flags{};
    for (std::size_t at = 0; at < kWidth; ++at) {
      const auto byte = static_cast<std::uint8_t>(bytes[at]);
      flags[at] = (byte < ' ' ? 1 : 0) | (byte == delimiter_ ? 1 : 0);
    }
    std::uint64_t mask = 0;
    for (std::size_t at = 0; at < kWidth; at += 8) {
      std::uint64_t word = 0;
      std::memcpy(&word, &flags[at], sizeof word);
      mask |= word * kGather >> 56U << at;
    }
    return mask;
  }

  std::string_view text_;
  std::size_t scanned_;
  std::uint8_t delimiter_;
  std::uint64_t mask_ = 0;
};

struct Quoting {
  enum Kind : std::uint8_t { kClosed, kPlainCharacter, kOpen };
  Kind kind;
  std::size_t close = 0;
};

/// What the quote at `open`, the first character of a cell, turns out to be. Commas and the like promise
/// CSV's rules. Between tabs a quoted cell holds no tab, and between blanks no line break.
Quoting follow_quote(std::string_view text, std::size_t open, Dialect dialect) {
  const char delimiter = dialect.delimiter;
  const std::string_view stops = delimiter == '\t' && !dialect.quoted_tabs           ? "\"\t"
                                 : delimiter == kBlanks || delimiter == kNoDelimiter ? "\"\n"
                                                                                     : "\"";
  for (std::size_t at = open + 1;; at += 2) {
    at = stops.size() == 1 ? text.find('"', at) : text.find_first_of(stops, at);
    if (at == kNone) return {Quoting::kOpen};
    if (text[at] != '"') return {Quoting::kPlainCharacter};
    if (text.substr(at + 1).starts_with('"')) continue;
    std::size_t after = at + 1;
    while (delimiter != kBlanks && after < text.size() && is_blank(text[after], delimiter)) ++after;
    const bool closes = after == text.size() || ends_cell(text[after], delimiter);
    return {closes ? Quoting::kClosed : Quoting::kPlainCharacter, at};
  }
}

bool starts_cell(std::string_view text, std::size_t at, char delimiter) {
  std::string_view before = text.substr(0, at);
  while (!before.empty() && !ends_cell(before.back(), delimiter)) {
    const std::size_t blank = trailing_blank(before, delimiter);
    if (blank == 0) return false;
    before.remove_suffix(blank);
  }
  return true;
}

/// Where the last whole row of `text` ends, and before that a row's end about every kPieceBytes.
std::vector<std::size_t> row_ends(std::string_view text, Dialect dialect) {
  text = text.substr(0, text.rfind('\n') + 1);
  std::vector<std::size_t> ends;
  std::size_t last_end = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t quote = std::min(has_quotes(dialect) ? text.find('"', at) : kNone, text.size());
    // No cell is quoted from `at` to `quote`, so each line end there is the end of a row.
    const std::string_view plain = text.substr(0, quote);
    for (std::size_t end = 0; end != kNone;) {
      end = plain.find('\n', std::max(at, (ends.empty() ? 0 : ends.back()) + kPieceBytes));
      if (end != kNone) ends.push_back(end + 1);
    }
    if (const std::size_t end = plain.substr(at).rfind('\n'); end != kNone) last_end = at + end + 1;
    at = quote + 1;
    if (quote == text.size() || !starts_cell(text, quote, dialect.delimiter)) continue;
    const Quoting quoting = follow_quote(text, quote, dialect);
    if (quoting.kind == Quoting::kOpen) break;
    if (quoting.kind == Quoting::kClosed) at = quoting.close + 1;
  }
  if (last_end > (ends.empty() ? 0 : ends.back())) ends.push_back(last_end);
  return ends;
}

}  // namespace

RowSplitter::RowSplitter(Piece piece, Dialect dialect, std::string_view file_name)
    : text_(piece.text), line_(piece.line), dialect_(dialect), file_name_(file_name) {}

bool RowSplitter::next(Row& row) {
  while (at_ < text_.size()) {
    split(row);
    // A table that was copied from a page may still have Markdown's fences around it.
    const bool fence = row.cells.size() == 1 && row.text.starts_with("```");
    if (!fence && !std::ranges::all_of(row.cells, &std::string_view::empty)) return true;
  }
  return false;
}

std::size_t RowSplitter::next_plain(std::size_t width, std::size_t most, std::string_view header,
                                    std::vector<std::string_view>& cells) {
  const std::string_view text = text_;
  const char delimiter = dialect_.delimiter;
  const auto class_at = [&](std::size_t at) { return kByteClass[static_cast<unsigned char>(text[at])]; };
  std::size_t at = at_;
  Stops stops(text, at, delimiter);
  const auto take_row = [&](std::string_view* row) {
    for (std::size_t column = 0; column < width; ++column) {
      const std::size_t end = stops.next();
      if (end == kNone || end == at || text[end] != (column + 1 < width ? delimiter : '\n')) return false;
      if (((class_at(at) & kCheckIfFirst) | (class_at(end - 1) & kCheckIfLast)) != 0) return false;
      row[column] = {text.data() + at, end - at};
      at = end + 1;
    }
    return header.empty() || row[0][0] != header[0] || row[0] != header;
  };
  if (width == 0 || (delimiter == kNoDelimiter && width > 1) || delimiter == kDoubleColon) return 0;
  cells.resize(width * most);
  std::size_t rows = 0;
  for (; rows < most && take_row(&cells[rows * width]); ++rows) at_ = at;
  line_ += rows;
  return rows;
}

void RowSplitter::split(Row& row) {
  const std::size_t start = at_;
  const auto at_line_end = [&] { return at_ == text_.size() || text_[at_] == '\n'; };
  row.cells.clear();
  row.line = line_;
  for (;; ++at_) {
    skip_blanks();
    if (dialect_.delimiter == kBlanks && at_line_end()) break;
    const char first = at_ < text_.size() ? text_[at_] : '\n';
    std::optional<std::string_view> cell;
    if (first == '"' && has_quotes(dialect_)) cell = quoted_cell();
    if (first == '{' && row.cells.size() == 2) cell = dictionary_cell();
    row.cells.push_back(cell ? *cell : plain_cell());
    if (dialect_.quotes && dialect_.delimiter != kBlanks)
      row.cells.back() = without_added_apostrophe(row.cells.back());
    if (at_line_end()) break;
    if (dialect_.delimiter == kDoubleColon) ++at_;
  }
  row.text = text_.substr(start, at_ - start);
  at_ = std::min(at_ + 1, text_.size());
  ++line_;
}

inline void RowSplitter::skip_blanks() {
  while (const std::size_t blank =
             leading_blank({text_.data() + at_, text_.size() - at_}, dialect_.delimiter)) {
    at_ += blank;
  }
}

inline std::string_view RowSplitter::plain_cell() {
  const char delimiter = dialect_.delimiter;
  // Nearly always the first stop is the end.
  std::size_t end = next_stop(text_, at_, delimiter);
  if (end == kNone) end = at_;
  while (end < text_.size() && !ends_cell(text_[end], delimiter)) ++end;
  std::string_view cell(text_.data() + at_, end - at_);
  if (delimiter == kDoubleColon) cell = cell.substr(0, cell.find("::"));
  at_ += cell.size();
  while (const std::size_t blank = trailing_blank(cell, delimiter)) cell.remove_suffix(blank);
  return cell;
}

std::optional<std::string_view> RowSplitter::quoted_cell() {
  const char delimiter = dialect_.delimiter;
  const Quoting quoting = follow_quote(text_, at_, dialect_);
  if (quoting.kind != Quoting::kClosed) {
    const bool lenient = delimiter == '\t' || delimiter == kBlanks || delimiter == kNoDelimiter;
    // As in `"Weird Al" Yankovic`: with no delimiter between the quotes, there is only one way to read it.
    const std::string_view inside = text_.substr(at_, quoting.close - at_);
    if (lenient || (quoting.kind == Quoting::kPlainCharacter && inside.find(delimiter) == kNone &&
                    inside.find('\n') == kNone)) {
      return std::nullopt;
    }
    throw error_at(file_name_, line_,
                   "a quote opens a cell and none closes it; close it, and double any quote inside the cell");
  }
  std::string_view cell = text_.substr(at_ + 1, quoting.close - at_ - 1);
  line_ += count_lines(cell);
  at_ = quoting.close + 1;
  if (delimiter != kBlanks) skip_blanks();
  if (cell.find('"') == kNone) return cell;
  return unescaped_.emplace_back(absl::StrReplaceAll(std::string(cell), {{"\"\"", "\""}}));
}

/// NetworkX ends a row with a Python dictionary, delimiters and all.
std::optional<std::string_view> RowSplitter::dictionary_cell() {
  const std::string_view line = text_.substr(at_, text_.find('\n', at_) - at_);
  const std::string_view cell = line.substr(0, line.find_last_not_of(" \t") + 1);
  if (!cell.starts_with("{'") || !cell.ends_with('}')) return std::nullopt;
  at_ += line.size();
  return cell;
}

RowReader::RowReader(TextSource source) : source_(std::move(source)) {}

RowReader::RowReader(const std::filesystem::path& path, const std::optional<std::string>& encoding)
    : RowReader(TextSource(ByteSource(path), encoding)) {}

void RowReader::read_more(std::size_t bytes) {
  if (unread_.size() > kMaxLineBytes) {
    throw error_at(name(), line_,
                   fmt::format("the row is longer than the limit of {} bytes; check its quotes and line ends",
                               kMaxLineBytes));
  }
  more_ = source_.append(unread_, std::min(bytes, kMaxLineBytes + 1 - unread_.size()));
}

std::string_view RowReader::start() {
  if (more_ && unread_.empty()) read_more(kHeadBytes);
  return unread_;
}

std::string RowReader::take_rest() {
  while (more_) {
    require_memory(3 * unread_.size(), name());
    more_ = source_.append(unread_, std::max(kHeadBytes, unread_.size()));
  }
  return std::exchange(unread_, {});
}

Piece RowReader::head() {
  const auto enough = [&] {
    const std::uint64_t lines = count_lines(unread_);
    return unread_.size() >= (lines >= kHeadLines ? kHeadBytes : kMaxHeadBytes) && lines > 0;
  };
  while (more_ && !enough()) read_more(std::max(kHeadBytes, unread_.size() / 2));
  return {std::string_view(unread_).substr(0, more_ ? unread_.rfind('\n') + 1 : kNone), line_};
}

void RowReader::skip_to(std::uint64_t line) {
  std::size_t start = 0;
  for (; line_ < line; ++line_) start = std::min(unread_.find('\n', start), unread_.size() - 1) + 1;
  unread_.erase(0, start);
}

void RowReader::keep_only(ByteStretch stretch, std::uint64_t size) {
  const bool can_cut = source_.can_cut();
  const bool has_rows = can_cut ? stretch.reaches_into(size) : stretch.holds(size / 2);
  if (!has_rows || (can_cut && stretch.begin > 0)) unread_.clear();
  more_ &= has_rows;
  if (has_rows && can_cut) cut_short_ = source_.cut(stretch);
}

std::vector<Piece> RowReader::next_pieces(std::size_t bytes) {
  if (more_ && unread_.size() < bytes) {
    unread_.reserve(bytes + 4 * kHeadBytes);
    read_more(bytes - unread_.size());
  }
  std::vector<std::size_t> ends = row_ends(unread_, dialect_);
  while (more_ && ends.empty()) {
    read_more(std::max(bytes, unread_.size() / 2));
    ends = row_ends(unread_, dialect_);
  }
  if (!more_ && unread_.size() > (ends.empty() ? 0 : ends.back())) {
    if (cut_short_) throw error_at(name(), line_, "the stretch ends within quotes");
    ends.push_back(unread_.size());
  }
  if (ends.empty()) return {};

  // The oldest of three buffers takes the unfinished row.
  turn_ = 1 - turn_;
  std::string& text = handed_out_.at(turn_);
  text.swap(unread_);
  unread_.assign(text, ends.back());
  std::vector<Piece> pieces;
  std::size_t start = 0;
  for (const std::size_t end : ends) {
    pieces.push_back({std::string_view(text).substr(start, end - start), line_});
    line_ += count_lines(pieces.back().text);
    start = end;
  }
  return pieces;
}

bool RowReader::next(Row& row) {
  while (!splitter_ || !splitter_->next(row)) {
    const std::vector<Piece> pieces = next_pieces(kHeadBytes);
    if (pieces.empty()) return false;
    const std::string_view last = pieces.back().text;
    splitter_.emplace(Piece{{pieces.front().text.data(), last.data() + last.size()}, pieces.front().line},
                      dialect_, name());
  }
  return true;
}

std::optional<double> parse_number(std::string_view text, char decimal_mark) {
  if (text.starts_with('+')) text.remove_prefix(1);
  if (text.empty()) return std::nullopt;
  double number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = fast_float::from_chars_advanced(
      text.data(), end, number, fast_float::parse_options(fast_float::chars_format::general, decimal_mark));
  return stop == end && error != std::errc::invalid_argument ? std::optional(number) : std::nullopt;
}

}  // namespace amble
