#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <memory>
#include <span>

#include "amble/control.h"
#include "linalg/tall_matrix.h"

namespace amble {

/// Compressed sparse rows. A cell may have several entries, which add up. All its work is parallel, and none
/// of its results depends on the threads.
class SparseMatrix {
 public:
  /// Room for `size_of(row)` entries in each row, whose columns and values are to be filled.
  SparseMatrix(std::size_t rows, std::size_t column_count,
               absl::FunctionRef<std::size_t(std::size_t)> size_of);
  /// Zeros in the places of this one's entries. The two share their columns.
  SparseMatrix same_places() const;
  SparseMatrix transposed() const;

  std::size_t row_count() const { return places_->offsets.size() - 1; }
  std::size_t column_count() const { return places_->column_count; }
  std::size_t size(std::size_t row) const { return places_->offsets[row + 1] - places_->offsets[row]; }
  std::span<std::uint32_t> columns(std::size_t row) {
    return {places_->columns.data() + first(row), size(row)};
  }
  std::span<const std::uint32_t> columns(std::size_t row) const {
    return {places_->columns.data() + first(row), size(row)};
  }
  std::span<float> values(std::size_t row) { return values(row, row + 1); }
  std::span<const float> values(std::size_t row) const { return {values_.data() + first(row), size(row)}; }
  std::span<float> values(std::size_t begin, std::size_t end) {
    return {values_.data() + first(begin), values_.data() + first(end)};
  }

  /// Covers the rows with ranges of about equal work, since hubs and common words tend to lie together.
  void for_each_range(absl::FunctionRef<void(std::size_t begin, std::size_t end)> body) const;
  void for_each_row(absl::FunctionRef<void(std::size_t)> body) const;

  /// Hands this * dense to `take`, a few rows at a time, from any thread.
  void multiply(const Bfloat16Matrix& dense, const Control& control,
                absl::FunctionRef<void(std::size_t first_row, std::span<float>)> take) const;
  void multiply(const Bfloat16Matrix& dense, const Control& control, Bfloat16Matrix& result) const;

 private:
  struct Places {
    std::size_t column_count;
    Slab<std::uint64_t> offsets;
    Slab<std::uint32_t> columns;
  };
  explicit SparseMatrix(std::shared_ptr<Places> places)
      : places_(std::move(places)), values_(places_->columns.size()) {}

  std::uint64_t first(std::size_t row) const { return places_->offsets[row]; }
  /// The first row of one of so many parts of about equal work.
  std::size_t start_of_part(std::size_t part, std::size_t parts) const;

  std::shared_ptr<Places> places_;
  Slab<float> values_;
};

}  // namespace amble
