#pragma once

#include <absl/functional/function_ref.h>

#include <functional>
#include <span>

#include "amble/control.h"
#include "amble/matrix.h"
#include "linalg/tall_matrix.h"

/// Dense products of tall, padded matrices. All give the same bytes on any number of threads.
namespace amble {

/// A tall matrix that is worked out as it is read: one with weighted rows, say, or several side by side.
struct TallView {
  std::size_t rows;
  std::size_t columns;
  /// Fills whole rows from `first` on. Called from any thread.
  std::function<void(std::size_t first, std::span<float>)> read;

  /// The matrix must outlive the result.
  static TallView of(const TallMatrix& matrix) {
    return {matrix.rows(), matrix.columns(), std::bind_front(&TallMatrix::read, &matrix)};
  }
};

/// Takes whole rows from `first` on, from any thread. It may change them.
using RowSink = absl::FunctionRef<void(std::size_t first, std::span<float>)>;

/// The upper triangle of XᵀX.
Matrix gram_matrix(const TallView& tall, const Control& control);
/// What gram_matrix() holds while it works.
std::uint64_t gram_matrix_bytes(std::size_t rows, std::size_t columns);

enum class Shape : std::uint8_t { kFull, kUpperTriangle };

/// Hands tall * factor to `take`, a few rows at a time. Those rows are not read again, so it may overwrite
/// them.
void rotate(const TallView& tall, const Matrix& factor, Shape shape, const Control& control, RowSink take);

}  // namespace amble
