#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <span>

#include "amble/control.h"
#include "linalg/tall_matrix.h"

namespace amble {

/// So many rows of a product stay in the second-level cache.
inline constexpr std::size_t kRangeRows = 128;

/// Calls `body` in parallel for short ranges that cover the rows of a sparse matrix with these offsets. Each
/// thread's share has about equal work, since hubs and common words tend to lie together.
void for_each_row_range(std::span<const std::uint64_t> offsets, const Control& control,
                        absl::FunctionRef<void(std::size_t begin, std::size_t end)> body);

/// Compressed sparse rows. A cell may have several entries, which add up. All its work is parallel, and none
/// of its results depends on the threads.
class SparseMatrix {
 public:
  SparseMatrix() = default;
  /// Room for `size_of(row)` entries in each row, whose columns and values are to be filled.
  SparseMatrix(std::size_t rows, std::size_t column_count,
               absl::FunctionRef<std::size_t(std::size_t)> size_of, bool has_values = true);
  /// It has values only if `matrix` has.
  static SparseMatrix transpose_of(const kernels::SparseRows& matrix, std::size_t column_count);

  std::size_t row_count() const { return row_count_; }
  std::size_t column_count() const { return column_count_; }
  std::size_t entry_count() const { return columns_.size(); }
  std::size_t size(std::size_t row) const { return offsets_[row + 1] - offsets_[row]; }
  std::span<std::uint32_t> columns(std::size_t row) { return {columns_.data() + offsets_[row], size(row)}; }
  std::span<const std::uint32_t> columns(std::size_t row) const {
    return {columns_.data() + offsets_[row], size(row)};
  }
  std::span<float> values(std::size_t row) { return {values_.data() + offsets_[row], size(row)}; }
  std::span<const float> values(std::size_t row) const { return {values_.data() + offsets_[row], size(row)}; }
  kernels::SparseRows view() const {
    return {{offsets_.data(), offsets_.size()}, columns_.data(), values_.data()};
  }

  void for_each_row(absl::FunctionRef<void(std::size_t)> body) const;
  /// result = this * dense
  void multiply(const Panel& dense, const Control& control, Panel& result) const;

 private:
  std::size_t row_count_ = 0;
  std::size_t column_count_ = 0;
  Slab<std::uint64_t> offsets_;
  Slab<std::uint32_t> columns_;
  Slab<float> values_;
};

/// Rows [begin, end) of a sparse matrix.
inline kernels::SparseRows some_rows(kernels::SparseRows matrix, std::size_t begin, std::size_t end) {
  matrix.entry_count = matrix.offsets.back();
  matrix.offsets = matrix.offsets.subspan(begin, end - begin + 1);
  if (matrix.row_scales != nullptr) matrix.row_scales += begin;
  return matrix;
}

}  // namespace amble
