#pragma once

#include <algorithm>

namespace amble {

/// A threshold without a cliff: 0 up to `from`, 1 from `to` on, and a straight line between.
struct Ramp {
  double from;
  double to;

  constexpr double operator()(double value) const {
    return std::clamp((value - from) / (to - from), 0.0, 1.0);
  }
};

}  // namespace amble
