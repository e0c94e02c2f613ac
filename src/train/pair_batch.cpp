#include "train/pair_batch.h"

#include "kernels/dense.h"

namespace amble {

using kernels::kGroup;

void PairBatch::clear() {
  firsts_.clear();
  seconds_.clear();
  first_descents_.clear();
  second_descents_.clear();
  biases_.clear();
  weights_.clear();
}

void PairBatch::add(End first, End second, float positive, float negative, float bias) {
  const std::size_t cell = firsts_.size() % (kGroup * kGroup);
  if (cell == 0) weights_.emplace_back();
  weights_.back().positive[cell / kGroup][cell % kGroup] = positive;
  weights_.back().negative[cell / kGroup][cell % kGroup] = negative;
  firsts_.push_back(first.values);
  seconds_.push_back(second.values);
  first_descents_.push_back(first.descent);
  second_descents_.push_back(second.descent);
  biases_.push_back(bias);
}

double PairBatch::descend(std::size_t width) {
  scores_.assign(weights_.size(), {});
  auto* scores = reinterpret_cast<float*>(scores_.data());
  kernels::dot_rows(firsts_, seconds_.data(), width, scores);
  kernels::add_scaled(biases_.data(), 1, biases_.size(), scores);
  const double cost = kernels::logistic_loss(weights_, scores_.data());
  kernels::logistic_slopes(weights_, scores_.data());
  kernels::add_scaled_rows(seconds_, scores, width, first_descents_.data());
  kernels::add_scaled_rows(firsts_, scores, width, second_descents_.data());
  return cost;
}

}  // namespace amble
