#pragma once

#include "amble/control.h"
#include "linalg/sparse_matrix.h"

namespace amble {

/// Chebyshev's polynomial of degree `steps`: of all that stay small on the eigenvalues up to
/// `highest_damped`, the one that grows fastest beyond.
struct LowPass {
  float highest_damped;
  int steps;

  /// The one that raises the eigenvalue 1 about e^log_gain times above the damped ones.
  static LowPass with_gain(double highest_damped, double log_gain);

  /// Keeps of each column what varies slowly along the links, a normalised_adjacency(). Each row first gets
  /// the root of its node's degree as its length. It takes a second such matrix meanwhile.
  void apply(const SparseMatrix& links, Bfloat16Matrix& matrix, const Control& control) const;
};

/// The highest eigenvalue that chance gives the normalised adjacency, where nodes have so many links (Alon
/// and Boppana's bound, with the loops). What lies below it says little about communities.
double chance_eigenvalue(double degree);

}  // namespace amble
