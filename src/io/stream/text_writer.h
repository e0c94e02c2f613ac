#pragma once

#include <absl/functional/function_ref.h>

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

/// Whether it starts or ends with a blank, which a reader would drop.
bool has_outer_blank(std::string_view cell);

/// Appends a cell of a table, in quotes if it would not read back without them.
void append_cell(std::string& text, std::string_view cell, char delimiter);

/// Appends each value after a delimiter, with the fewest digits that read back as the same float.
void append_numbers(std::string& text, std::span<const float> values, char delimiter);

}  // namespace amble
