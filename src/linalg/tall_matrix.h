#pragma once

#include <absl/functional/function_ref.h>

#include <functional>

#include "base/random.h"
#include "base/slab.h"
#include "kernels/sparse.h"

namespace amble {

/// A matrix with many rows and a padded number of columns, in bfloat16. Rounding errs by 0.1%, far less than
/// a randomised factorisation does. A row of zeros stands for a row of which nothing is known.
class TallMatrix {
 public:
  TallMatrix() = default;
  /// All zeros.
  TallMatrix(std::size_t rows, std::size_t columns)
      : rows_(rows), columns_(columns), values_(rows * columns) {}

  static std::uint64_t bytes(std::uint64_t rows, std::uint64_t columns) {
    return rows * columns * sizeof(kernels::Bfloat16);
  }

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  kernels::Bfloat16* row(std::size_t index) { return values_.data() + index * columns_; }
  const kernels::Bfloat16* row(std::size_t index) const { return values_.data() + index * columns_; }

  /// These two take whole rows from `first` on. Threads may call them at once, for different rows.
  void read(std::size_t first, std::span<float> values) const { kernels::from_bfloat16(row(first), values); }
  void write(std::size_t first, std::span<const float> values) { kernels::to_bfloat16(values, row(first)); }

  /// Independent draws from N(0, 1). A row's values depend on its key alone, which by default is its index.
  void fill_gaussian(Random random,
                     absl::FunctionRef<std::uint64_t(std::size_t row)> key_of = std::identity());
  /// Lets `edit` change each row, in parallel.
  void edit_rows(absl::FunctionRef<void(std::size_t index, std::span<float> row)> edit);
  /// Gives each row that is not zero a length of 1.
  void normalise_rows();

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  Slab<kernels::Bfloat16> values_;
};

/// Uses of scratch space that may overlap in time, and so have a buffer each.
enum class Scratch : std::uint8_t { kOperand, kProduct, kRow };

/// Floats for the calling thread, which keeps them for its next call.
std::span<float> thread_scratch(Scratch use, std::size_t floats);
/// About what all threads keep after working on matrices of so many columns.
std::uint64_t thread_scratch_bytes(std::size_t columns);

}  // namespace amble
