#pragma once

#include <array>
#include <span>
#include <vector>

#include "amble/matrix.h"

namespace amble {

/// Predicts the direction of a node's vector from m1 and m2, the mean vectors one and two links away from it:
///
///   centre + a1 m1 + a2 m2 + [m1 m2] W,
///
/// with [m1 m2] scaled to |m1| = 1 and then centred. a1 and a2 are fitted by least squares, and W by ridge
/// regression on their residuals; a2 is then raised to a floor. The result is given the examples' mean
/// length, so that vectors neither shrink nor grow along a chain of new nodes. With too few examples the
/// prediction is m1 itself.
class NeighbourRegression {
 public:
  NeighbourRegression() = default;
  /// One row for each example: [m1 m2] in `means`, and its vector in `vectors`, all at the padded width.
  /// For use inside with_threads().
  NeighbourRegression(Matrix means, Matrix vectors);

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
