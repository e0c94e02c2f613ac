#pragma once

#include <algorithm>
#include <vector>

#include "kernels/dense.h"
#include "methods/recipes.h"

namespace amble {

inline std::shared_ptr<const Graph> shared(Graph graph) {
  return std::make_shared<const Graph>(std::move(graph));
}

/// Among the nodes that have a group, the share of a sample whose nearest is in their own. The vectors have
/// unit length.
inline double neighbour_purity(const Matrix& vectors, const std::vector<std::size_t>& groups) {
  double right = 0;
  double asked = 0;
  for (std::size_t node = 0; node < groups.size(); node += groups.size() / 100 + 1, ++asked) {
    std::pair<float, std::size_t> nearest = {-2, 0};
    for (std::size_t other = 0; other < groups.size(); ++other) {
      const float likeness =
          kernels::dot(vectors.row(node).data(), vectors.row(other).data(), vectors.columns());
      if (other != node) nearest = std::max(nearest, {likeness, other});
    }
    right += groups[nearest.second] == groups[node] ? 1 : 0;
  }
  return right / asked;
}

}  // namespace amble
