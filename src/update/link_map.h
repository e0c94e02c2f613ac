#pragma once

#include <array>
#include <span>
#include <vector>

#include "amble/matrix.h"

namespace amble {

/// A linear map from the mean vectors one and two links away from a node, side by side, to the direction of
/// its own: a weight for each mean, and a ridge regression for what those two leave unexplained. The result
/// has the examples' mean length, so a chain of new nodes neither fades nor runs away. With too few examples
/// it is the first mean itself.
class LinkMap {
 public:
  /// A row of each for each example. Those of `means` are two padded vectors wide, those of `vectors` one.
  /// For use inside with_threads().
  LinkMap(Matrix means, Matrix vectors);

  /// Overwrites `means`. `vector` is padded too.
  void apply(std::span<float> means, std::span<float> vector) const;

  /// The sum of the examples' squared errors.
  double error() const { return error_; }

 private:
  void fit_weights(const Matrix& means, Matrix& vectors);
  void fit_matrix(const Matrix& means, Matrix& residuals);

  std::vector<float> means_centre_;
  std::vector<float> centre_;
  std::array<float, 2> weights_ = {};
  /// Empty where the examples are too few or too wide for it.
  Matrix matrix_;
  /// 0 without a fit.
  float length_ = 0;
  double error_ = 0;
};

}  // namespace amble
