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

void from_bfloat16(const Bfloat16* stored, std::span<float> values);
/// Rounds to the nearest.
void to_bfloat16(std::span<const float> values, Bfloat16* stored);

/// factor * row
template <class Number>
struct Term {
  float factor;
  const Number* row;
};

/// `sum` may be the row of one of the terms.
void sum_to_bfloat16(Term<float> first, Term<Bfloat16> second, Term<Bfloat16> third, std::size_t width,
                     Bfloat16* sum);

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
};

/// result = sparse * dense, where the rows of both dense matrices are `width` numbers apart.
void multiply_sparse(const SparseRows& sparse, const Bfloat16* dense, std::size_t width, float* result);
void multiply_sparse(const SparseRows& sparse, const float* dense, Precision precision, std::size_t width,
                     float* result);

/// Replaces each x by log(1 + x). Their number may be anything.
void log_one_plus(std::span<float> values);

}  // namespace amble::kernels
