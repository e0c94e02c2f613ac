#pragma once

#include <absl/functional/function_ref.h>

#include "amble/matrix.h"
#include "base/random.h"
#include "base/slab.h"
#include "kernels/sparse.h"

namespace amble {

/// A tall, padded matrix in 16 bits a number. Rounding errs by 0.1%, far less than a randomised SVD does.
class Bfloat16Matrix {
 public:
  Bfloat16Matrix() = default;
  /// All zeros.
  Bfloat16Matrix(std::size_t rows, std::size_t columns)
      : rows_(rows), columns_(columns), values_(rows * columns) {}

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  const kernels::Bfloat16* row(std::size_t index) const { return values_.data() + index * columns_; }

  /// These two take whole rows from `first` on. Threads may call them at once, for different rows.
  void read(std::size_t first, std::span<float> values) const {
    kernels::blend_bfloat16(0, row(first), 1, values);
  }
  void write(std::size_t first, std::span<const float> values) {
    kernels::to_bfloat16(values, values_.data() + first * columns_);
  }

  /// From a matrix of the same shape.
  void assign(const Matrix& matrix);
  /// Independent draws from N(0, 1).
  void fill_gaussian(Random random);
  /// Lets `edit` change each row, in parallel.
  void change_rows(absl::FunctionRef<void(std::size_t index, std::span<float> row)> edit);
  /// As standardise() does to a Matrix, with one group or with row i in groups[i]. A row whose group is
  /// not below `group_count` stays as it is.
  void standardise(std::span<const std::uint8_t> groups = {}, std::size_t group_count = 1);

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  Slab<kernels::Bfloat16> values_;
};

/// Floats for the calling thread, which keeps them for its next call. There are two such rooms.
std::span<float> thread_room(std::size_t which, std::size_t floats);

}  // namespace amble
