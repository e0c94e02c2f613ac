#include "train/adversarial/perceptron.h"

#include <algorithm>

#include "kernels/dense.h"

namespace amble {
namespace {

// Sixteen vectors have 240 ordered pairs, and their differences are uncorrelated on average.
constexpr std::size_t kLeastPool = 16;
constexpr std::size_t kSamplesPerPoolRow = 8;

}  // namespace

void Perceptron::apply(std::size_t layer, std::span<const float* const> inputs, float* const* outputs) const {
  const std::size_t width = weights.width();
  kernels::multiply_rows(inputs, weights.matrix(layer), width, width, outputs, kernels::Write::kReplace);
  for (float* output : std::span(outputs, inputs.size()))
    kernels::add_scaled(biases.row(layer), 1, width, output);
}

void PerceptronPass::list_rows(Array<float>& rows, std::vector<float*>& list) const {
  list.resize(first_row(layers_));
  rows.resize(std::max(rows.size(), list.size() * width_));
  for (std::size_t row = 0; row < list.size(); ++row) list[row] = &rows[row * width_];
}

void PerceptronPass::draw_noise(std::size_t dimensions, std::span<const std::uint32_t> samples,
                                Random& random) {
  const std::uint64_t pool = std::max(kLeastPool, samples.size() / kSamplesPerPoolRow);
  pool_.resize(pool * width_);
  kernels::fill_gaussian(random.bits(), pool_);
  for (std::size_t row = 0; row < pool; ++row) {
    std::fill_n(pool_.data() + row * width_ + dimensions, width_ - dimensions, 0.0F);
    sources_.push_back(&pool_[row * width_]);
  }
  samples_.resize(samples.size());
  for (std::size_t sample = 0; sample < samples.size(); ++sample) {
    const std::uint64_t bits = random.bits();
    const std::uint64_t plus = (bits >> 32U) * pool >> 32U;
    const std::uint64_t other = (bits & 0xFFFFFFFFU) * (pool - 1) >> 32U;
    const std::uint64_t minus = other + (other >= plus ? 1 : 0);
    samples_[sample] = {samples[sample], static_cast<std::uint32_t>(input_count_ + plus),
                        static_cast<std::uint32_t>(input_count_ + minus)};
  }
}

void PerceptronPass::forward(const Perceptron& perceptron, std::span<const float* const> inputs,
                             std::span<const std::uint32_t> samples, Random& random) {
  input_count_ = inputs.size();
  sources_.assign(inputs.begin(), inputs.end());
  applied_.clear();
  run_layers(perceptron, samples, random);
}

void PerceptronPass::forward_applied(const Perceptron& perceptron, std::span<const float* const> applied,
                                     std::span<const std::uint32_t> samples, Random& random) {
  input_count_ = applied.size();
  sources_.clear();
  applied_.assign(applied.begin(), applied.end());
  run_layers(perceptron, samples, random);
}

void PerceptronPass::run_layers(const Perceptron& perceptron, std::span<const std::uint32_t> samples,
                                Random& random) {
  layers_ = perceptron.layers();
  width_ = perceptron.weights.width();
  draw_noise(perceptron.dimensions, samples, random);
  list_rows(values_, value_rows_);
  // The pool's rows get the bias too, and it cancels in their differences.
  perceptron.apply(0, sources_, value_rows_.data());
  applied_.insert(applied_.end(), value_rows_.data(), value_rows_.data() + sources_.size());
  kernels::activate_noisy_rows(samples_, applied_.data(), width_, level(values_, 0).data());
  for (std::size_t layer = 1; layer < layers_; ++layer) {
    perceptron.apply(layer, {value_rows_.data() + first_row(layer - 1), samples_.size()},
                     value_rows_.data() + first_row(layer));
    kernels::leaky_relu(level(values_, layer));
  }
}

void PerceptronPass::prepare_backward() {
  list_rows(descents_, descent_rows_);
  std::fill_n(descents_.data(), descent_rows_.size() * width_, 0.0F);
  bias_descents_.assign(layers_ * width_, 0.0F);
}

void PerceptronPass::backward(const Perceptron& perceptron, float* const* input_descents) {
  const auto carry_back = [&](std::size_t layer, std::span<float* const> descents, float* const* to) {
    for (const float* descent : descents)
      kernels::add_scaled(descent, 1, width_, &bias_descents_[layer * width_]);
    kernels::multiply_rows(descents, perceptron.weights.transposed(layer), width_, width_, to,
                           kernels::Write::kAdd);
  };
  for (std::size_t layer = layers_; layer-- > 0;) {
    kernels::leaky_relu_backward(level(values_, layer).data(), level(descents_, layer));
    if (layer == 0) break;
    carry_back(layer, {descent_rows_.data() + first_row(layer), samples_.size()},
               descent_rows_.data() + first_row(layer - 1));
  }
  kernels::noisy_rows_backward(samples_, level(descents_, 0).data(), width_, descents_.data());
  carry_back(0, {descent_rows_.data(), input_count_}, input_descents);
}

void PerceptronPass::list_uses(std::size_t layer, MatrixUses& uses) const {
  if (layer == 0) return uses.add(sources_, descent_rows_.data());
  uses.add({value_rows_.data() + first_row(layer - 1), samples_.size()},
           descent_rows_.data() + first_row(layer));
}

}  // namespace amble
