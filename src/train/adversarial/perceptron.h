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

/// The forward and backward pass of some samples through a Perceptron. A sample is an input x plus noise from
/// N(0, I), taken as (z_i - z_j) / sqrt(2) from a small pool of normal vectors. The first layer is linear, so
/// x W and z W are computed once each, and not once for each sample.
class PerceptronPass {
 public:
  /// Computes an output for each of `samples`, which are indices of `inputs`.
  void forward(const Perceptron& perceptron, std::span<const float* const> inputs,
               std::span<const std::uint32_t> samples, Random& random);
  /// The same, given x W + b for each input. backward() cannot follow it.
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
