#pragma once

#include <span>
#include <vector>

#include "kernels/neural.h"
#include "train/adversarial/matrix_bank.h"

namespace amble {

/// The generator's layers, each x -> LeakyReLU(x W + b).
struct Perceptron {
  Perceptron(Run& run, const std::string& name, std::size_t layer_count, std::size_t dimensions_in_use)
      : dimensions(dimensions_in_use),
        weights(run, name + ".weights", layer_count, dimensions),
        biases(run, name + ".biases", layer_count, weights.width(), {}) {}

  std::size_t layers() const { return biases.values().rows(); }
  /// outputs[i] = inputs[i] W + b
  void apply(std::size_t layer, std::span<const float* const> inputs, float* const* outputs) const;

  std::size_t dimensions;
  MatrixBank weights;
  AdamTable biases;
};

/// Some samples on their way through a Perceptron, and their descents on the way back. A sample is an input
/// plus noise from N(0, I). The first product is linear, so it is taken once for each input, and once for
/// each of a small pool of normal vectors; a sample's noise is the scaled difference of two of those.
class PerceptronPass {
 public:
  /// Computes an output for each of `samples`, which are indices of `inputs`.
  void forward(const Perceptron& perceptron, std::span<const float* const> inputs,
               std::span<const std::uint32_t> samples, Random& random);
  /// The same, for inputs to which the first layer has been applied. There is no going back from it.
  void forward_applied(const Perceptron& perceptron, std::span<const float* const> applied,
                       std::span<const std::uint32_t> samples, Random& random);
  const float* output(std::size_t sample) const { return values_.data() + last_level() + sample * width_; }

  /// Sets every descent to zero.
  void prepare_backward();
  float* output_descent(std::size_t sample) { return descents_.data() + last_level() + sample * width_; }
  /// Adds to the descent of each input.
  void backward(const Perceptron& perceptron, float* const* input_descents);
  /// After backward(): those of every layer, one after another.
  const float* bias_descents() const { return bias_descents_.data(); }
  /// Valid from backward() until the next forward().
  void list_uses(std::size_t layer, MatrixUses& uses) const;

 private:
  std::size_t first_row(std::size_t layer) const { return sources_.size() + layer * samples_.size(); }
  std::size_t last_level() const { return first_row(layers_ - 1) * width_; }
  std::span<float> level(Array<float>& rows, std::size_t layer) const {
    return std::span(rows).subspan(first_row(layer) * width_, samples_.size() * width_);
  }
  void list_rows(Array<float>& rows, std::vector<float*>& list) const;
  void draw_noise(std::size_t dimensions, std::span<const std::uint32_t> samples, Random& random);
  void run_layers(const Perceptron& perceptron, std::span<const std::uint32_t> samples, Random& random);

  std::size_t layers_ = 0;
  std::size_t input_count_ = 0;
  std::size_t width_ = 0;
  /// The inputs, then the pool's rows.
  std::vector<const float*> sources_;
  /// The first layer's products of both.
  std::vector<const float*> applied_;
  Array<float> pool_;
  std::vector<kernels::NoisyRow> samples_;
  /// The sources' products, then each layer's outputs.
  Array<float> values_;
  Array<float> descents_;
  std::vector<float*> value_rows_;
  std::vector<float*> descent_rows_;
  std::vector<float> bias_descents_;
};

}  // namespace amble
