#pragma once

#include <absl/functional/function_ref.h>

#include <span>

#include "amble/control.h"
#include "amble/matrix.h"

/// Dense products of tall, padded matrices. All give the same bytes on any number of threads.
namespace amble {

struct TallMatrix {
  std::size_t rows;
  std::size_t columns;
  /// Fills whole rows from `first` on. Called from any thread.
  absl::FunctionRef<void(std::size_t first, std::span<float>)> read;
};

/// The upper triangle of its transpose times itself.
Matrix gram_matrix(const TallMatrix& tall, const Control& control);

enum class Shape : std::uint8_t { kFull, kUpperTriangle };

/// Hands tall * factor to `take`, a few rows at a time. Those rows are not read again, so it may overwrite
/// them.
void multiply(const TallMatrix& tall, const Matrix& factor, Shape shape,
              absl::FunctionRef<void(std::size_t first, std::span<const float>)> take);

}  // namespace amble
