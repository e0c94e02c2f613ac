#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "kernels/dense.h"

namespace amble {

/// Whether a sum of squares is well within the range of a float.
inline bool is_usual_square(float square) {
  return square > 1e-30F && square < 1e30F;
}

inline float length_of(std::span<const float> vector) {
  return std::sqrt(kernels::dot(vector.data(), vector.data(), vector.size()));
}

inline void scale(std::span<float> vector, float factor) {
  for (float& value : vector) value *= factor;
}

/// Scales a vector of any magnitude to this length and returns true, unless it is zero.
inline bool normalise(std::span<float> vector, float length = 1) {
  const float square = kernels::dot(vector.data(), vector.data(), vector.size());
  if (is_usual_square(square)) {
    scale(vector, length / std::sqrt(square));
    return true;
  }
  double wide = 0;
  for (const double value : vector) wide += value * value;
  if (wide == 0) return false;
  for (float& value : vector) value = static_cast<float>(double{value} * length / std::sqrt(wide));
  return true;
}

/// The same on a copy, at the start of `unit`, of which the rest becomes zero.
inline bool normalise(std::span<const float> vector, std::span<float> unit) {
  std::fill(std::ranges::copy(vector, unit.begin()).out, unit.end(), 0.0F);
  return normalise(unit.first(vector.size()));
}

}  // namespace amble
