#include "train/path_tree.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "kernels/dense.h"

namespace amble {

void PathTree::reset(std::size_t roots) {
  roots_ = roots;
  steps_.assign(roots, {});
}

std::uint32_t PathTree::extend(std::uint32_t path, RelationIndex relation) {
  for (std::uint32_t child = steps_[path].first_child; child != 0; child = steps_[child].sibling) {
    if (steps_[child].relation == relation) return child;
  }
  const Step parent = steps_[path];
  steps_.push_back({path, 0, parent.first_child, relation, static_cast<std::uint16_t>(parent.depth + 1)});
  return steps_[path].first_child = static_cast<std::uint32_t>(steps_.size() - 1);
}

void PathTree::copy_paths(const PathTree& other) {
  roots_ = other.roots_;
  steps_ = other.steps_;
}

// A radix sort by depth and relation: a comparison sort would mispredict at every turn.
void PathTree::order_steps() {
  order_.resize(steps_.size() - roots_);
  std::iota(order_.begin(), order_.end(), roots_);
  const auto sort_by = [&](const auto& byte_of) {
    std::array<std::uint32_t, 257> starts = {};
    unsigned largest = 0;
    for (const std::uint32_t step : order_) {
      ++starts[byte_of(steps_[step]) + 1];
      largest = std::max(largest, byte_of(steps_[step]));
    }
    if (largest == 0) return;
    std::partial_sum(starts.begin(), starts.begin() + largest + 1, starts.begin());
    unordered_ = order_;
    for (const std::uint32_t step : unordered_) order_[starts[byte_of(steps_[step])]++] = step;
  };
  sort_by([](const Step& step) { return step.relation & 255U; });
  sort_by([](const Step& step) { return unsigned{step.relation} >> 8U; });
  sort_by([](const Step& step) { return unsigned{step.depth}; });
}

void PathTree::forward(std::span<float* const> root_rows, const MatrixBank& matrices) {
  width_ = matrices.width();
  if (values_.size() < steps_.size() * width_) values_.resize(steps_.size() * width_);
  descents_.assign(steps_.size() * width_, 0.0F);
  // Copied, so that the matrices' step may read them while or after the rows move.
  for (std::size_t root = 0; root < roots_; ++root)
    std::copy_n(root_rows[root], width_, &values_[root * width_]);

  order_steps();
  products_.clear();
  inputs_.resize(order_.size());
  outputs_.resize(order_.size());
  input_descents_.resize(order_.size());
  output_descents_.resize(order_.size());
  const Step* last = nullptr;
  for (std::uint32_t at = 0; at < order_.size(); ++at) {
    const Step& step = steps_[order_[at]];
    if (last == nullptr || last->relation != step.relation || last->depth != step.depth) {
      products_.push_back({step.relation, at, at});
    }
    last = &step;
    ++products_.back().end;
    inputs_[at] = value(step.parent);
    outputs_[at] = &values_[order_[at] * width_];
    input_descents_[at] = descent(step.parent);
    output_descents_[at] = descent(order_[at]);
  }
  for (const auto& [relation, begin, end] : products_) {
    kernels::multiply_rows({&inputs_[begin], end - begin}, matrices.matrix(relation), width_, width_,
                           &outputs_[begin], kernels::Write::kReplace);
  }
}

void PathTree::backward(const MatrixBank& matrices) {
  for (auto product = products_.rbegin(); product != products_.rend(); ++product) {
    const auto& [relation, begin, end] = *product;
    kernels::multiply_rows({&output_descents_[begin], end - begin}, matrices.transposed(relation), width_,
                           width_, &input_descents_[begin], kernels::Write::kAdd);
  }
}

void PathTree::list_uses(std::vector<MatrixUse>& uses) const {
  for (const auto& [relation, begin, end] : products_) {
    uses.push_back({relation, {&inputs_[begin], end - begin}, &output_descents_[begin]});
  }
}

}  // namespace amble
