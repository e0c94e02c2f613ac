#include "train/adversarial/pair_batch.h"

namespace amble {

void PairBatch::reset(std::size_t most) {
  size_ = 0;
  if (pairs_.size() >= most + kCells) return;
  pairs_.resize(most + kCells);
  weights_.resize(most / kCells + 2);
  scores_.resize(weights_.size());
}

double PairBatch::descend(std::size_t width) {
  const std::span<const kernels::RowPair> pairs(pairs_.data(), size_);
  while (size_ % kCells != 0) add({}, {}, 0, 0);
  const std::span<const kernels::TileWeights> weights(weights_.data(), size_ / kCells);
  kernels::score_pairs(pairs, width, floats(scores_.front()));
  const double cost = kernels::logistic_loss(weights, scores_.data());
  kernels::logistic_slopes(weights, scores_.data());
  kernels::descend_pairs(pairs, floats(scores_.front()), width);
  return cost;
}

}  // namespace amble
