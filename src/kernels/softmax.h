#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

/// The steps of the model that is learnt for links. A `width`, and each span of floats, is padded (see
/// simd.h).
namespace amble::kernels {

struct Odds {
  /// What was taken from each logit.
  float shift;
  float sum;
};

/// Replaces each logit by exp(logit + offset - shift), where the shift is their greatest or `least_shift`.
Odds exponentiate(std::span<float> logits, const float* offsets, float least_shift);

/// Writes the positions at which values[i] > factor * bars[i], and returns how many they are. `positions` has
/// room for all.
std::size_t find_above(std::span<const float> values, const float* bars, float factor,
                       std::uint32_t* positions);

struct ScaledRow {
  const float* row;
  float factor;
};

void sum_rows(std::span<const ScaledRow> rows, std::size_t width, float* sum);

enum class First : std::uint8_t { kAsItIs, kConjugate };

/// Multiplies rows of complex numbers, each a real part and then an imaginary one. Any even `count` will do.
void multiply_complex(const float* first, First how, const float* second, std::size_t count, float* product);

}  // namespace amble::kernels
