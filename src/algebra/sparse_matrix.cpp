#include "algebra/sparse_matrix.h"

#include <numeric>

#include "base/threads.h"
#include "kernels/dense.h"

namespace amble {

SparseMatrix SparseMatrix::transposed() const {
  SparseMatrix result = {row_count(), Array<std::uint64_t>(column_count + 2),
                         Array<std::uint32_t>(columns.size()), Array<float>(columns.size())};
  for (const std::uint32_t column : columns) ++result.offsets[std::size_t{column} + 2];
  std::partial_sum(result.offsets.begin(), result.offsets.end(), result.offsets.begin());
  for (std::uint32_t row = 0; row < row_count(); ++row) {
    for (std::uint64_t entry = offsets[row]; entry < offsets[row + 1]; ++entry) {
      const std::uint64_t place = result.offsets[std::size_t{columns[entry]} + 1]++;
      result.columns[place] = row;
      result.values[place] = values[entry];
    }
  }
  result.offsets.pop_back();
  return result;
}

void SparseMatrix::multiply(const Matrix& dense, Matrix& result, const Control& control, float share,
                            const Matrix* rest, float rest_share) const {
  parallel_blocks(row_count(), 256, [&](std::size_t begin, std::size_t end) {
    if (begin % 16384 == 0) control.throw_if_cancelled();
    const std::span<float> block(result.row(begin).data(), (end - begin) * result.columns());
    kernels::multiply_sparse(
        {std::span(offsets).subspan(begin, end - begin + 1), columns.data(), values.data()}, dense.data(),
        dense.columns(), block.data());
    if (share != 1) {
      for (float& value : block) value *= share;
    }
    if (rest != nullptr) kernels::add_scaled(rest->row(begin).data(), rest_share, block.size(), block.data());
  });
}

Matrix SparseMatrix::times(const Matrix& dense, const Control& control) const {
  Matrix result(row_count(), dense.columns());
  multiply(dense, result, control);
  return result;
}

}  // namespace amble
