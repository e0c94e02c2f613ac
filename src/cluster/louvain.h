#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/random.h"
#include "linalg/sparse_matrix.h"

// The Louvain method (Blondel, Guillaume, Lambiotte, Lefebvre 2008) on a symmetric matrix of weights W. It
// raises the modularity, the sum over the pairs u, v of a community of W_uv - resolution k_u k_v / sum(k),
// where k are the rows' sums. Several calls may run at once.

namespace amble {

struct Communities {
  /// Each node alone.
  static Communities singletons(std::size_t nodes);

  /// For each node, a number below `count`. They are numbered in order of first appearance.
  std::vector<std::uint32_t> of_node;
  std::size_t count = 0;

  /// The nodes' communities once these communities have been put into `coarser` ones.
  Communities merged(const Communities& coarser) const;
  bool operator==(const Communities&) const = default;
};

/// Moves single nodes to their best community, until none wants to move.
Communities move_nodes(const SparseMatrix& weights, Communities start, double resolution, Random random,
                       const Control& control);

/// The weights between and within the communities.
SparseMatrix aggregate(const SparseMatrix& weights, const Communities& communities);

Communities louvain(const SparseMatrix& weights, double resolution, Random random, const Control& control);

}  // namespace amble
