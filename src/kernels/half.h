#pragma once

#include <cstddef>
#include <cstdint>

/// Rows in IEEE half precision, two numbers in the place of each float. A `width` counts numbers, and is
/// padded.
namespace amble::kernels {

enum class Precision : std::uint8_t { kFull, kHalf };

void widen(const float* stored, std::size_t width, float* values);

/// Rounds to the nearest, and stops at the largest half, 65504.
void narrow(const float* values, std::size_t width, float* stored);

}  // namespace amble::kernels
