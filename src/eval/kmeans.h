#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "amble/control.h"
#include "amble/matrix.h"
#include "base/random.h"

namespace amble {

struct Partition {
  /// For each point.
  std::vector<std::uint32_t> clusters;
  /// The sum of squared distances to the centres, where the points' mean squared length is 1.
  double inertia = 0;
};

/// Lloyd's algorithm from greedy k-means++ starts (Arthur, Vassilvitskii 2007), with the bounds that spare
/// most distances (Hamerly 2010).
class KMeans {
 public:
  /// The points are these rows, centred and scaled, which changes no clustering and keeps distances within a
  /// float's reach.
  explicit KMeans(const Matrix& vectors, std::span<const std::uint32_t> rows);

  /// One start, on one thread; several may run at once. k is at most the number of points.
  Partition run(std::size_t k, Random random, const Control& control) const;

 private:
  class Distances;
  class Lloyd;
  Matrix first_centres(std::size_t k, Random& random, const Control& control) const;

  std::size_t dimensions_;
  /// With padded rows.
  Matrix points_;
  std::vector<float> squares_;
};

}  // namespace amble
