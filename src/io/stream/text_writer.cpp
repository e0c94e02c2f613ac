#include "io/stream/text_writer.h"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/shown.h"
#include "base/threads.h"
#include "io/stream/formulas.h"

namespace amble {

namespace {

// `prepare` is called between the parallel loops, with the rows that the next one formats.
void write_batches(AtomicFile& file, std::size_t count, std::size_t row_bytes, const Control& control,
                   absl::FunctionRef<void(std::size_t, std::size_t)> prepare,
                   absl::FunctionRef<void(std::size_t, std::string&)> format) {
  constexpr std::size_t kPieceBytes = std::size_t{512} << 10U;
  const std::size_t piece_rows = kPieceBytes / std::max<std::size_t>(row_bytes, 1) + 1;
  std::vector<std::string> filling(std::min<std::size_t>(4 * worker_count(), 64));
  std::vector<std::string> ready(filling.size());
  const auto write_ready = [&] {
    for (const std::string& piece : ready) file.write(piece);
  };
  for (std::size_t first = 0; first < count; first += piece_rows * filling.size()) {
    control.throw_if_cancelled();
    prepare(first, std::min(count, first + piece_rows * filling.size()));
    // One task writes the previous pieces while the others format the next.
    parallel_for(filling.size() + 1, [&](std::size_t task) {
      if (task == 0) {
        write_ready();
        return;
      }
      // Neighbours in the vector share a cache line, which every append would write.
      std::string piece = std::move(filling[task - 1]);
      piece.clear();
      const std::size_t begin = first + (task - 1) * piece_rows;
      for (std::size_t row = begin; row < std::min(count, begin + piece_rows); ++row) format(row, piece);
      filling[task - 1] = std::move(piece);
    });
    filling.swap(ready);
  }
  write_ready();
}

bool needs_quotes(std::string_view cell, char delimiter) {
  const auto is_special = [&](char letter) {
    return letter == delimiter || letter == '\n' || letter == '\r' || (letter == '"' && delimiter != '\t');
  };
  // A reader drops these from the ends of a cell without quotes.
  constexpr std::array<std::string_view, 5> kOuterBlanks = {" ", "\t", "\u00A0", "\u3000", "\uFEFF"};
  const auto is_at_an_end = [&](std::string_view blank) {
    return cell.starts_with(blank) || cell.ends_with(blank);
  };
  return cell.starts_with('"') || std::ranges::any_of(cell, is_special) ||
         std::ranges::any_of(kOuterBlanks, is_at_an_end);
}

}  // namespace

void write_rows(AtomicFile& file, std::size_t count, std::size_t row_bytes, const Control& control,
                absl::FunctionRef<void(std::size_t, std::string&)> format) {
  write_batches(
      file, count, row_bytes, control, [](std::size_t /*begin*/, std::size_t /*end*/) {}, format);
}

void write_rows(AtomicFile& file, const RowSource& source, std::size_t row_bytes, const Control& control,
                absl::FunctionRef<void(std::size_t, std::span<const float>, std::string&)> format) {
  std::size_t first = 0;
  std::span<const float> values;
  const auto prepare = [&](std::size_t begin, std::size_t end) {
    first = begin;
    values = source.read(begin, end);
  };
  write_batches(file, source.rows, row_bytes, control, prepare, [&](std::size_t row, std::string& text) {
    format(row, values.subspan((row - first) * source.columns, source.columns), text);
  });
}

void CellWriter::append(std::string& text, std::string_view cell) {
  std::string changed;
  if (for_display_) cell = changed = printable(cell);
  if (needs_apostrophe(cell)) {
    cell = changed = fmt::format("'{}", cell);
    ++formulas_;
  }
  if (!needs_quotes(cell, delimiter_)) {
    text += cell;
    return;
  }
  text += '"';
  for (const char letter : cell) text.append(letter == '"' ? 2 : 1, letter);
  text += '"';
}

void CellWriter::note(const Control& control) const {
  note_formulas(file_, formulas_, control);
}

void note_formulas(const AtomicFile& file, std::uint64_t cells, const Control& control) {
  if (cells == 0) return;
  control.note(
      fmt::format("{}: cells that a spreadsheet would run as formulas ({}) start with an added apostrophe. "
                  "amble takes it "
                  "off when it reads them.",
                  file.path() == "-" ? "standard output" : file.path().string(), cells));
}

void append_numbers(std::string& text, std::span<const float> values, char delimiter) {
  constexpr std::size_t kLongestNumber = 20;  // -9999999000000000, which fmt writes without an exponent
  const std::size_t start = text.size();
  text.resize(start + values.size() * kLongestNumber);
  char* end = text.data() + start;
  for (const float value : values) {
    *end++ = delimiter;
    end = fmt::format_to(end, FMT_COMPILE("{}"), value);
  }
  text.resize(static_cast<std::size_t>(end - text.data()));
}

}  // namespace amble
