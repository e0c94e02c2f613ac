#include "linalg/row_products.h"

#include "kernels/dense.h"

namespace amble {

RowProducts::RowProducts(const Matrix& fixed) : fixed_(fixed), stride_(fixed.rows()) {
  constexpr std::size_t kFew = 4;
  if (fixed.rows() <= kFew) return;
  stride_ = kernels::padded_width(fixed.rows());
  transposed_ = Matrix(fixed.columns(), stride_);
  for (std::size_t row = 0; row < fixed.rows(); ++row) {
    for (std::size_t column = 0; column < fixed.columns(); ++column) {
      transposed_.row(column)[row] = fixed.row(row)[column];
    }
  }
}

void RowProducts::of(std::span<const float* const> rows, Array<float>& products) const {
  products.resize(rows.size() * stride_);
  if (transposed_.size() == 0) {
    float* product = products.data();
    for (const float* row : rows) {
      for (std::size_t index = 0; index < fixed_.rows(); ++index) {
        *product++ = kernels::dot(row, fixed_.row(index).data(), fixed_.columns());
      }
    }
    return;
  }
  std::vector<float*> outputs(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) outputs[row] = &products[row * stride_];
  kernels::multiply_rows(rows, transposed_.data(), fixed_.columns(), stride_, outputs.data(),
                         kernels::Write::kReplace);
}

}  // namespace amble
