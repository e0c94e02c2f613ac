#pragma once

#include <cstdint>
#include <span>

/// The elementwise steps of a generator. Each span has a padded size (see simd.h).
namespace amble::kernels {

inline constexpr float kLeakySlope = 0.2F;

/// Independent draws from N(0, 1), which depend only on the key and the instruction set.
void fill_gaussian(std::uint64_t key, std::span<float> values);

void leaky_relu(std::span<float> values);

/// Carries `pulls` back through the leaky_relu that gave `outputs`.
void leaky_relu_backward(const float* outputs, std::span<float> pulls);

}  // namespace amble::kernels
