#pragma once

#include <cstdint>
#include <span>

#include "kernels/half.h"

/// Sparse products, and their operands. Sums are in floats. A `width` or a span of floats is padded (see
/// simd.h).
namespace amble::kernels {

/// A bfloat16: the upper half of a float, with all of its range. Sparse products wait on memory, and these
/// halve it.
using Bfloat16 = std::uint16_t;

/// values = share * values + rest_share * rest. With a share of 0, the old values are not read.
void blend_bfloat16(float share, const Bfloat16* rest, float rest_share, std::span<float> values);

/// Rounds to the nearest.
void to_bfloat16(std::span<const float> values, Bfloat16* coarse);

/// Rows of a sparse matrix: row r has the entries [offsets[r], offsets[r + 1]).
struct SparseRows {
  std::span<const std::uint64_t> offsets;
  const std::uint32_t* columns;
  const float* values;
};

/// result = sparse * dense, where the rows of both dense matrices are `width` numbers apart.
void multiply_sparse(const SparseRows& sparse, const Bfloat16* dense, std::size_t width, float* result);
void multiply_sparse(const SparseRows& sparse, const float* dense, Precision precision, std::size_t width,
                     float* result);

/// Replaces each x by log(1 + x). Their number may be anything.
void log_one_plus(std::span<float> values);

}  // namespace amble::kernels
