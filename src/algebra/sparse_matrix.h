#pragma once

#include <cstdint>
#include <span>

#include "amble/array.h"
#include "amble/control.h"
#include "amble/matrix.h"

namespace amble {

/// Compressed sparse rows. A cell may have several entries, which add up.
struct SparseMatrix {
  std::size_t column_count = 0;
  Array<std::uint64_t> offsets = {0};
  Array<std::uint32_t> columns;
  Array<float> values;

  std::size_t row_count() const { return offsets.size() - 1; }
  /// Adds an entry to the row being built.
  void add(std::uint32_t column, double value) {
    columns.push_back(column);
    values.push_back(static_cast<float>(value));
  }
  void end_row() { offsets.push_back(columns.size()); }

  SparseMatrix transposed() const;

  /// result = share * this * dense + rest_share * rest, for padded matrices. `rest` may be null.
  void multiply(const Matrix& dense, Matrix& result, const Control& control, float share = 1,
                const Matrix* rest = nullptr, float rest_share = 0) const;
  Matrix times(const Matrix& dense, const Control& control) const;
};

}  // namespace amble
