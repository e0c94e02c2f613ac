#pragma once

#include <absl/functional/function_ref.h>

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "amble/control.h"
#include "io/stream/text_writer.h"

namespace amble {

/// A comma for .csv, and a tab for .tsv, a pipe and "-". Any other name is an InputError.
char result_delimiter(const std::filesystem::path& path);

/// Appends rows to a text, cell by cell.
class ResultRows {
 public:
  ResultRows(CellWriter& cells, char delimiter, std::string& text)
      : cells_(cells), delimiter_(delimiter), text_(text) {}

  void start(std::string_view cell) { cells_.append(text_, cell); }
  void add(std::string_view cell) { cells_.append(text_ += delimiter_, cell); }
  void add(float number) { append_numbers(text_, {&number, 1}, delimiter_); }
  void end() { text_ += '\n'; }

 private:
  CellWriter& cells_;
  char delimiter_;
  std::string& text_;
};

/// A table that is written in parts, and appears whole or not at all.
class ResultFile {
 public:
  ResultFile(const std::filesystem::path& path, std::span<const std::string_view> header);

  /// `format` is called in parallel for each of so many items, which have about `rows_each` rows.
  void append(std::size_t items, std::size_t rows_each, const Control& control,
              absl::FunctionRef<void(std::size_t item, ResultRows& rows)> format);
  void commit(const Control& control);

 private:
  char delimiter_;
  AtomicFile file_;
  CellWriter cells_;
};

/// A ResultFile of one part.
void save_results(const std::filesystem::path& path, std::span<const std::string_view> header,
                  std::size_t items, std::size_t rows_each, const Control& control,
                  absl::FunctionRef<void(std::size_t item, ResultRows& rows)> format);

}  // namespace amble
