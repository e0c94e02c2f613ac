#include "train/adversarial/path_tree.h"

#include <algorithm>
#include <numeric>

#include "kernels/dense.h"

namespace amble {

// A counting sort by depth and relation: a comparison sort would mispredict at every turn.
void PathTree::order_steps() {
  const std::size_t count = steps_.size();
  levels_.assign(roots_ + count, 0);
  std::uint32_t groups = 0;
  for (std::size_t step = 0; step < count; ++step) {
    levels_[roots_ + step] = levels_[parent(step)] + static_cast<std::uint32_t>(relations_);
    groups = std::max(groups, levels_[roots_ + step]);
  }
  const auto group_of = [&](std::size_t step) {
    return levels_[parent(step)] + static_cast<RelationIndex>(steps_.keys()[step]);
  };
  starts_.assign(groups + 2, 0);
  for (std::size_t step = 0; step < count; ++step) ++starts_[group_of(step) + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  order_.resize(count);
  for (std::uint32_t step = 0; step < count; ++step) order_[starts_[group_of(step) + 1]++] = step;
  starts_.pop_back();
}

void PathTree::forward(const AdamTable& table, std::span<const NodeIndex> roots, const MatrixBank& matrices) {
  width_ = matrices.width();
  relations_ = matrices.size();
  values_.resize(std::max(values_.size(), (roots_ + steps_.size()) * width_));
  // Copied, so that the matrices' step may read them while or after the rows move.
  for (std::size_t root = 0; root < roots_; ++root)
    std::copy_n(table.row(roots[root]), width_, &values_[root * width_]);

  order_steps();
  inputs_.resize(order_.size());
  outputs_.resize(order_.size());
  for (std::size_t at = 0; at < order_.size(); ++at) {
    inputs_[at] = value(parent(order_[at]));
    outputs_[at] = &values_[(roots_ + order_[at]) * width_];
  }
  for (std::size_t group = 0; group + 1 < starts_.size(); ++group) {
    const std::size_t begin = starts_[group];
    if (begin == starts_[group + 1]) continue;
    kernels::multiply_rows({&inputs_[begin], starts_[group + 1] - begin}, matrices.matrix(group % relations_),
                           width_, width_, &outputs_[begin], kernels::Write::kReplace);
  }
}

void PathTree::prepare_backward() {
  descents_.resize(values_.size());
  std::fill_n(descents_.data(), (roots_ + steps_.size()) * width_, 0.0F);
}

void PathTree::backward(const MatrixBank& matrices) {
  output_descents_.resize(order_.size());
  for (std::size_t at = 0; at < order_.size(); ++at) {
    output_descents_[at] = descent(roots_ + order_[at]);
    outputs_[at] = descent(parent(order_[at]));
  }
  for (std::size_t group = starts_.size() - 1; group-- > 0;) {
    const std::size_t begin = starts_[group];
    if (begin == starts_[group + 1]) continue;
    kernels::multiply_rows({&output_descents_[begin], starts_[group + 1] - begin},
                           matrices.transposed(group % relations_), width_, width_, &outputs_[begin],
                           kernels::Write::kAdd);
  }
}

void PathTree::list_uses(std::size_t relation, MatrixUses& uses) const {
  for (std::size_t group = relation; group + 1 < starts_.size(); group += relations_) {
    const std::size_t begin = starts_[group];
    uses.add({inputs_.data() + begin, starts_[group + 1] - begin}, output_descents_.data() + begin);
  }
}

}  // namespace amble
