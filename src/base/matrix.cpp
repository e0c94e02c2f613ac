#include "amble/matrix.h"

#include <algorithm>
#include <cstring>

#include "amble/array.h"

namespace amble {

Matrix::Matrix(std::size_t rows, std::size_t columns)
    : rows_(rows),
      columns_(columns),
      values_(static_cast<float*>(allocate_aligned(size() * sizeof(float))), {size() * sizeof(float)}) {}

void Matrix::Release::operator()(float* values) const noexcept {
  free_aligned(values, bytes);
}

Matrix Matrix::copy() const {
  Matrix result(rows_, columns_);
  std::ranges::copy(values(), result.data());
  return result;
}

void Matrix::keep_columns(std::size_t count) {
  if (count >= columns_) return;
  for (std::size_t index = 1; index < rows_; ++index) {
    std::memmove(data() + index * count, data() + index * columns_, count * sizeof(float));
  }
  columns_ = count;
}

bool Matrix::operator==(const Matrix& other) const {
  return rows_ == other.rows_ && columns_ == other.columns_ &&
         (size() == 0 || std::memcmp(data(), other.data(), size() * sizeof(float)) == 0);
}

bool is_zero(std::span<const float> vector) {
  return std::ranges::all_of(vector, [](float value) { return value == 0; });
}

}  // namespace amble
