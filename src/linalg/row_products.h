#pragma once

#include <span>
#include <vector>

#include "amble/array.h"
#include "amble/matrix.h"

namespace amble {

/// The dot products of many rows with a few fixed ones: hyperplanes, say.
class RowProducts {
 public:
  /// `fixed` must outlive this, and stay as it is.
  explicit RowProducts(const Matrix& fixed);

  /// How many rows of() takes best at a time.
  static constexpr std::size_t kBatch = 128;

  /// Replaces `products`: those of row i start at i * stride(), in the order of the fixed rows.
  void of(std::span<const float* const> rows, Array<float>& products) const;
  std::size_t stride() const { return stride_; }

 private:
  const Matrix& fixed_;
  std::size_t stride_;
  /// Empty for so few fixed rows that padding them to a register would waste most of the work.
  Matrix transposed_;
};

}  // namespace amble
