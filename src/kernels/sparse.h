#pragma once

#include <cstdint>
#include <span>

#include "kernels/dense.h"
#include "kernels/half.h"

/// Sparse products, and their operands. Sums are in floats. A `width` or a span of floats is padded (see
/// simd.h).
namespace amble::kernels {

/// A bfloat16: the upper half of a float, with all of its range. Sparse products wait on memory, and these
/// halve it.
using Bfloat16 = std::uint16_t;

/// Some rows of a padded number of values each. Stored rows have no gaps between them.
struct Strip {
  std::size_t rows;
  std::size_t stored_width;
  /// How far apart the rows of floats begin.
  std::size_t stride;
  /// How many of a stored row's numbers count.
  std::size_t columns;
};

void from_bfloat16(const Bfloat16* stored, Strip strip, float* values);
/// Rounds to the nearest.
void to_bfloat16(const float* values, Strip strip, Bfloat16* stored);

/// Rows of a sparse matrix: row r has the entries [offsets[r], offsets[r + 1]). Entry e is
/// row_scales[r] * values[e], so that a graph's own arrays can serve as its transition matrix.
struct SparseRows {
  std::span<const std::uint64_t> offsets;
  const std::uint32_t* columns;
  /// Null if all are 1.
  const float* values;
  /// Whether each value stands for its square root.
  bool roots = false;
  /// Null if all are 1.
  const float* row_scales = nullptr;
  /// What a product does with its result.
  Write write = Write::kReplace;
  /// If these are some rows of a larger matrix, the entries of all. A product looks ahead among them.
  std::uint64_t entry_count = 0;
};

/// The last step of a product P: result[r] = factors[r].product * P[r] + factors[r].own * own[r] + other *
/// others[r]. All count from the product's first row, and `result` may be `own` or `others`.
struct Blend {
  struct Factors {
    float product;
    float own;
  };
  const Factors* factors;
  const Bfloat16* own;
  float other;
  const Bfloat16* others;
  Bfloat16* result;
};

/// result = sparse * dense, where the rows of both dense matrices are `width` numbers apart.
/// With a `blend`, the product goes there, and `result` is only read, if it is to be added to.
void multiply_sparse(const SparseRows& sparse, const Bfloat16* dense, std::size_t width, float* result,
                     const Blend* blend = nullptr);
void multiply_sparse(const SparseRows& sparse, const float* dense, Precision precision, std::size_t width,
                     float* result);

/// The rest take any number of floats.

/// sums += row. Returns the sum of the row's squares.
float add_to_sums(std::span<const float> row, double* sums);
/// row <- scale * (row - mean)
void centre_and_scale(std::span<float> row, const float* mean, float scale);
/// Replaces each x by log(1 + x).
void log_one_plus(std::span<float> values);

}  // namespace amble::kernels
