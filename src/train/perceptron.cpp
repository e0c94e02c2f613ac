#include "train/perceptron.h"

#include <algorithm>

#include "kernels/dense.h"
#include "kernels/neural.h"

namespace amble {

void PerceptronPass::list_rows(Array<float>& rows, std::vector<float*>& list) const {
  list.resize((layers_ + 1) * count_);
  if (rows.size() < list.size() * width_) rows.resize(list.size() * width_);
  for (std::size_t row = 0; row < list.size(); ++row) list[row] = &rows[row * width_];
}

void PerceptronPass::forward(const Perceptron& perceptron, std::span<const float* const> inputs,
                             std::uint64_t noise_key) {
  layers_ = perceptron.layers();
  count_ = inputs.size();
  width_ = perceptron.weights.width();
  list_rows(values_, value_rows_);
  kernels::fill_gaussian(noise_key, level(values_, 0));
  for (std::size_t row = 0; row < count_; ++row) {
    std::fill(value_rows_[row] + perceptron.dimensions, value_rows_[row] + width_, 0.0F);
    kernels::add_scaled(inputs[row], 1, width_, value_rows_[row]);
  }
  for (std::size_t layer = 0; layer < layers_; ++layer) {
    float* const* outputs = value_rows_.data() + (layer + 1) * count_;
    for (std::size_t row = 0; row < count_; ++row)
      std::copy_n(perceptron.biases.row(layer), width_, outputs[row]);
    kernels::multiply_rows({outputs - count_, count_}, perceptron.weights.matrix(layer), width_, width_,
                           outputs, kernels::Write::kAdd);
    kernels::leaky_relu(level(values_, layer + 1));
  }
}

void PerceptronPass::prepare_backward() {
  list_rows(descents_, descent_rows_);
  std::ranges::fill(descents_, 0.0F);
}

void PerceptronPass::backward(const Perceptron& perceptron, float* const* input_descents,
                              float* bias_descents) {
  for (std::size_t layer = layers_; layer-- > 0;) {
    kernels::leaky_relu_backward(level(values_, layer + 1).data(), level(descents_, layer + 1));
    const std::span<float* const> descents(descent_rows_.data() + (layer + 1) * count_, count_);
    for (const float* descent : descents)
      kernels::add_scaled(descent, 1, width_, bias_descents + layer * width_);
    kernels::multiply_rows(descents, perceptron.weights.transposed(layer), width_, width_,
                           layer == 0 ? input_descents : descents.data() - count_, kernels::Write::kAdd);
  }
}

void PerceptronPass::list_uses(std::vector<MatrixUse>& uses) const {
  for (std::uint32_t layer = 0; layer < layers_; ++layer) {
    uses.push_back(
        {layer, {value_rows_.data() + layer * count_, count_}, descent_rows_.data() + (layer + 1) * count_});
  }
}

}  // namespace amble
