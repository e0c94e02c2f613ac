#pragma once

#include <cstdint>
#include <span>

#include "kernels/simd.h"

/// Dense linear algebra over rows that lie anywhere in memory. A `width` is padded (see simd.h); a `count`
/// may be anything.
namespace amble::kernels {

float dot(const float* first, const float* second, std::size_t count);

/// to += factor * from
void add_scaled(const float* from, float factor, std::size_t count, float* to);

enum class Write : std::uint8_t { kReplace, kAdd };

/// outputs[i] = inputs[i] * matrix, for inputs of `depth` floats and a row-major matrix of depth x width.
/// With Write::kAdd, an output may be listed more than once.
void multiply_rows(std::span<const float* const> inputs, const float* matrix, std::size_t depth,
                   std::size_t width, float* const* outputs, Write write);

/// matrix[k] += the sum over i of lefts[i][k] * rights[i], for k below `rows`, a multiple of 4.
void add_outer_products(std::span<const float* const> lefts, const float* const* rights, std::size_t first,
                        std::size_t rows, std::size_t width, float* matrix);

/// The same for each row with itself, but only on and above the diagonal, and in a few places just below it.
void add_gram(std::span<const float* const> rows, std::size_t width, float* matrix);

/// Writes a padded number of rows of a square matrix as the first columns of another.
void transpose(const float* from, std::size_t rows, std::size_t width, float* to);

}  // namespace amble::kernels
