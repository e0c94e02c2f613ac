#pragma once

#include <absl/functional/function_ref.h>

#include <atomic>
#include <span>
#include <string>
#include <string_view>

#include "amble/control.h"
#include "base/row_source.h"
#include "io/stream/atomic_file.h"

namespace amble {

/// Writes rows 0 to count - 1 in order, each as `format` appends it to a text. Rows are formatted in
/// parallel, in pieces sized by `row_bytes`, an estimate.
void write_rows(AtomicFile& file, std::size_t count, std::size_t row_bytes, const Control& control,
                absl::FunctionRef<void(std::size_t row, std::string& text)> format);

/// The same for rows of numbers, which are read as they are needed.
void write_rows(AtomicFile& file, const RowSource& source, std::size_t row_bytes, const Control& control,
                absl::FunctionRef<void(std::size_t row, std::span<const float>, std::string& text)> format);

/// Writes users' text into the cells of a table, so that it stays text and reads back as it was.
class CellWriter {
 public:
  /// Cells for a terminal, or that are `for_display`, have their control characters spelt out.
  CellWriter(const AtomicFile& file, char delimiter, bool for_display = false)
      : file_(file), delimiter_(delimiter), for_display_(for_display || file.is_terminal()) {}

  /// Appends a cell, with an apostrophe before a formula, and in quotes if it needs them. Thread-safe.
  void append(std::string& text, std::string_view cell);
  /// Tells of the apostrophes, if there were any.
  void note(const Control& control) const;

 private:
  const AtomicFile& file_;
  char delimiter_;
  bool for_display_;
  std::atomic<std::uint64_t> formulas_ = 0;
};

/// The note for a file in which so many cells were given an apostrophe; none for 0.
void note_formulas(const AtomicFile& file, std::uint64_t cells, const Control& control);

/// Appends each value after a delimiter, with the fewest digits that read back as the same float.
void append_numbers(std::string& text, std::span<const float> values, char delimiter);

}  // namespace amble
