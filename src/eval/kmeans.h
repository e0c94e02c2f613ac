#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "amble/control.h"
#include "base/random.h"
#include "eval/points.h"

// Both functions work on the calling thread, and several may run at once.

namespace amble {

struct Partition {
  /// For each point.
  std::vector<std::uint32_t> clusters;
  /// The sum of squared distances to the centres.
  double inertia = 0;
  Matrix centres;
};

/// For each random stream, k starting centres by greedy k-means++ (Arthur, Vassilvitskii 2007). The starts
/// share their passes over the points, and do not depend on each other. k is at most the number of points.
std::vector<Matrix> k_means_plus_plus(const Points& points, std::size_t k, std::span<const Random> randoms,
                                      const Control& control);

/// Lloyd's algorithm, with the bounds that spare most distances (Hamerly 2010).
Partition k_means(const Points& points, Matrix centres, const Control& control);

}  // namespace amble
