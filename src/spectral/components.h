#pragma once

#include <vector>

#include "amble/graph.h"
#include "linalg/tall_matrix.h"

namespace amble {

/// The connected components that are large enough to have communities of their own, whatever the direction
/// of the links. Smoothing draws each component to one point, and so would in time hide those.
class LargeComponents {
 public:
  explicit LargeComponents(const Graph& graph);

  /// The mean number of links at their nodes.
  double mean_degree() const { return mean_degree_; }
  /// Gives all rows unit length, and then standardises those of each large component.
  void centre(Bfloat16Matrix& matrix) const;
  /// Parts them again, by adding a random unit vector to the rows of each but one that has most nodes.
  void set_apart(Matrix& table, std::size_t dimensions, Random random) const;

 private:
  static constexpr std::uint8_t kSmall = 0xFF;

  /// For each node its component's rank by size, or kSmall.
  std::vector<std::uint8_t> ranks_;
  std::size_t count_ = 0;
  bool one_has_most_ = false;
  double mean_degree_ = 0;
};

}  // namespace amble
