#pragma once

#include <span>

#include "base/slab.h"
#include "kernels/sparse.h"

namespace amble {

/// All rows of a few columns of a tall matrix, in bfloat16: what a sparse product reads and writes. The
/// columns are padded.
class Panel {
 public:
  Panel() = default;
  /// All zeros.
  Panel(std::size_t rows, std::size_t columns) : rows_(rows), columns_(columns), values_(rows * columns) {}

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  kernels::Bfloat16* row(std::size_t index) { return values_.data() + index * columns_; }
  const kernels::Bfloat16* row(std::size_t index) const { return values_.data() + index * columns_; }

  /// These two take whole rows from `first` on. Threads may call them at once, for different rows.
  void read(std::size_t first, std::span<float> values) const {
    kernels::from_bfloat16(row(first), {1, 0, 0, values.size()}, values.data());
  }
  void write(std::size_t first, std::span<const float> values) {
    kernels::to_bfloat16(values.data(), {1, 0, 0, values.size()}, row(first));
  }

  /// For scratch space. A panel that has the shape already keeps its values.
  void reshape(std::size_t rows, std::size_t columns) {
    if (rows == rows_ && columns == columns_) return;
    // The old memory goes first.
    *this = Panel();
    *this = Panel(rows, columns);
  }

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  Slab<kernels::Bfloat16> values_;
};

}  // namespace amble
