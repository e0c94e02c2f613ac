#pragma once

#include <absl/functional/function_ref.h>

#include <functional>
#include <span>
#include <vector>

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
  /// If there are several, each reads only its share() of the rows, and all take part in a product.
  Collective* ranks = nullptr;

  RowShare share() const { return {rows, ranks}; }

  /// The matrix must outlive the result.
  static TallView of(const TallMatrix& matrix) {
    return {matrix.rows(), matrix.columns(), std::bind_front(&TallMatrix::read, &matrix), matrix.ranks()};
  }
};

/// Takes whole rows from `first` on, from any thread. It may change them.
using RowSink = absl::FunctionRef<void(std::size_t first, std::span<float>)>;

/// The upper triangle of XᵀX.
Matrix gram_matrix(const TallView& tall, const Control& control);
/// What gram_matrix() holds while it works.
std::uint64_t gram_matrix_bytes(std::size_t rows, std::size_t columns);

enum class FactorShape : std::uint8_t { kFull, kUpperTriangle };

/// Multiplies rows by a small matrix.
class Rotation {
 public:
  Rotation(const Matrix& factor, FactorShape shape);

  /// The most rows that apply() takes.
  static constexpr std::size_t kMostRows = 96;
  std::size_t columns() const { return columns_; }
  /// Fills `product` from as many rows of `tall`, from `first` on. Any thread may call it.
  void apply(const TallView& tall, std::size_t first, std::span<float> product) const;

 private:
  std::size_t columns_;
  /// Strips of the factor's columns, each contiguous so that it stays in cache.
  std::vector<Matrix> strips_;
};

/// Hands tall * factor to `take`, a few rows at a time. Those rows are not read again, so it may overwrite
/// them.
void rotate(const TallView& tall, const Matrix& factor, FactorShape shape, const Control& control,
            RowSink take);

}  // namespace amble
