#pragma once

#include <vector>

#include "linalg/sparse_matrix.h"

namespace amble {

/// The random walk on a square matrix of positive weights, in which each row has an entry.
class RandomWalk {
 public:
  explicit RandomWalk(SparseMatrix weights);

  const SparseMatrix& weights() const { return weights_; }

  /// Personalised PageRank: `steps` rounds of R = onward P R + (1 - onward) X, from R = X, and then X = R. It
  /// holds two more of the matrix's panels.
  void spread(TallMatrix& matrix, float onward, int steps, const Control& control) const;

 private:
  SparseMatrix weights_;
  /// One over each row's sum.
  std::vector<float> scales_;
};

}  // namespace amble
