#pragma once

#include <numeric>

#include "amble/matrix.h"
#include "linalg/tall_matrix.h"

namespace amble {

inline TallMatrix tall_of(const Matrix& matrix) {
  TallMatrix tall(matrix.rows(), matrix.columns());
  tall.write(0, matrix.values());
  return tall;
}

inline Matrix floats_of(const TallMatrix& tall) {
  Matrix matrix(tall.rows(), tall.columns());
  tall.read(0, matrix.values());
  return matrix;
}

inline std::vector<float> column_of(const Matrix& matrix, std::size_t column) {
  std::vector<float> values(matrix.rows());
  for (std::size_t row = 0; row < values.size(); ++row) values[row] = matrix.row(row)[column];
  return values;
}

inline double dot(std::span<const float> first, std::span<const float> second) {
  return std::inner_product(first.begin(), first.end(), second.begin(), 0.0);
}

}  // namespace amble
