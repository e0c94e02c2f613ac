#pragma once

#include <array>
#include <limits>
#include <span>
#include <vector>

#include "amble/matrix.h"

namespace amble {

/// A linear map from the mean vectors one and two links away from a node, side by side, to its own vector:
/// a weight for each mean, and a ridge regression for what those two leave unexplained. With few examples
/// it stays near the first mean itself.
class LinkMap {
 public:
  /// A row of each for each example. Those of `means` are two padded vectors wide, those of `vectors` one.
  /// For use inside with_threads().
  LinkMap(Matrix means, Matrix vectors);

  /// Overwrites `means`. `vector` is padded too.
  void apply(std::span<float> means, std::span<float> vector) const;

 private:
  void fit_weights(const Matrix& means, Matrix& vectors);
  void fit_matrix(const Matrix& means, const Matrix& residuals);

  std::vector<float> means_centre_;
  std::vector<float> centre_;
  std::array<float, 2> weights_ = {1, 0};
  /// Empty where the examples are too few or too wide for it.
  Matrix matrix_;
  /// Of the longest example. A chain of new nodes applies the map over and over, and must not run away.
  float longest_ = std::numeric_limits<float>::max();
};

}  // namespace amble
