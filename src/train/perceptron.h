#pragma once

#include <span>
#include <vector>

#include "train/matrix_bank.h"

namespace amble {

/// The generator's layers, each x -> LeakyReLU(x W + b).
struct Perceptron {
  Perceptron(Run& run, const std::string& name, std::size_t layer_count, std::size_t dimensions_in_use)
      : dimensions(dimensions_in_use),
        weights(run, name + ".weights", layer_count, dimensions),
        biases(run, name + ".biases", layer_count, weights.width(), {}) {}

  std::size_t layers() const { return biases.values().rows(); }

  std::size_t dimensions;
  MatrixBank weights;
  AdamTable biases;
};

/// Some rows on their way through a Perceptron, and their descents on the way back.
class PerceptronPass {
 public:
  /// Computes the outputs for `inputs` plus noise from N(0, I).
  void forward(const Perceptron& perceptron, std::span<const float* const> inputs, std::uint64_t noise_key);
  const float* output(std::size_t row) const { return value_rows_[layers_ * count_ + row]; }

  /// Sets every descent to zero.
  void prepare_backward();
  float* output_descent(std::size_t row) { return descent_rows_[layers_ * count_ + row]; }
  /// Adds to the descent of each input, and to the biases' descents, which lie one after another.
  void backward(const Perceptron& perceptron, float* const* input_descents, float* bias_descents);
  /// Valid until the next forward().
  void list_uses(std::vector<MatrixUse>& uses) const;

 private:
  std::span<float> level(Array<float>& rows, std::size_t index) const {
    return std::span(rows).subspan(index * count_ * width_, count_ * width_);
  }
  void list_rows(Array<float>& rows, std::vector<float*>& list) const;

  std::size_t layers_ = 0;
  std::size_t count_ = 0;
  std::size_t width_ = 0;
  /// The noisy inputs, then each layer's outputs.
  Array<float> values_;
  Array<float> descents_;
  std::vector<float*> value_rows_;
  std::vector<float*> descent_rows_;
};

}  // namespace amble
