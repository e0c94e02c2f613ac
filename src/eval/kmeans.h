#pragma once

#include <cstdint>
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

/// Lloyd's algorithm from greedy k-means++ starts (Arthur, Vassilvitskii 2007).
class KMeans {
 public:
  /// Centres and scales the points, which changes no clustering and keeps distances within a float's reach.
  explicit KMeans(Matrix points);

  /// One start, on one thread; several may run at once. k is at most the number of points.
  Partition run(std::size_t k, Random random, const Control& control) const;

 private:
  class Centres;
  Matrix first_centres(std::size_t k, Random& random, const Control& control) const;
  /// Calls visit(point, distances) with each point's squared distances to the centres.
  void for_each_point(const Matrix& centres, const auto& visit) const;

  Matrix points_;
  std::vector<const float*> rows_;
  std::vector<float> squares_;
};

}  // namespace amble
