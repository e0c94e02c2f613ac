#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <span>
#include <vector>

#include "amble/control.h"
#include "amble/matrix.h"

namespace amble {

/// The objective is |w|^2 / 2 + C * (the sum of the losses), with the bias as one of the weights: that of
/// liblinear and scikit-learn. C is 1 for the squared hinge and 10 for the logistic loss.
enum class LinearLoss : std::uint8_t { kSquaredHinge, kLogistic };

struct Hyperplanes {
  Hyperplanes(std::size_t count, std::size_t dimensions) : weights(count, dimensions), biases(count) {}

  Matrix weights;
  /// Infinite where the examples were all of one kind.
  std::vector<float> biases;
};

/// Rows of about unit length to train classifiers on.
class Examples {
 public:
  static constexpr std::size_t kPlanesAtOnce = 16;

  /// Calls `fill` in parallel to write each row.
  Examples(std::size_t count, std::size_t dimensions,
           absl::FunctionRef<void(std::size_t row, std::span<float> values)> fill);

  const float* row(std::size_t index) const { return features_.row(index).data(); }

  /// Fits up to kPlanesAtOnce of `planes`, from `first` on, to some of the rows. `sign` says on which side of
  /// a plane a row belongs, or 0 if that plane must not see it. Safe to call from several threads.
  void fit(LinearLoss loss, std::span<const std::uint32_t> rows,
           absl::FunctionRef<int(std::uint32_t row, std::size_t plane)> sign, std::size_t first,
           Hyperplanes& planes, const Control& control) const;

 private:
  std::size_t dimensions_;
  /// After its numbers a row has a 1 for the bias, and zeros up to a multiple of four.
  Matrix features_;
};

}  // namespace amble
