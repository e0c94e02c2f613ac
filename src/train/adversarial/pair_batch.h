#pragma once

#include <vector>

#include "kernels/neural.h"
#include "kernels/tiles.h"

namespace amble {

/// Logistic regression on the dot products of unrelated pairs of rows, for objectives that tiles do not fit.
class PairBatch {
 public:
  /// Empties it, for at most this many pairs.
  void reset(std::size_t most);
  /// The pair costs -positive * log sigmoid(s) - negative * log sigmoid(-s), where s is its dot product +
  /// bias.
  void add(kernels::PairEnd first, kernels::PairEnd second, float positive, float negative, float bias = 0) {
    floats(weights_[size_ / kCells].positive)[size_ % kCells] = positive;
    floats(weights_[size_ / kCells].negative)[size_ % kCells] = negative;
    floats(scores_.front())[size_] = bias;
    pairs_[size_++] = {first, second};
  }
  /// Adds each end's descent, and returns the total cost.
  double descend(std::size_t width);
  /// After descend(): the negated derivative of the pair's cost by its score.
  float slope(std::size_t pair) { return floats(scores_.front())[pair]; }

 private:
  static constexpr std::size_t kCells = kernels::kGroup * kernels::kGroup;
  static float* floats(kernels::Cells& cells) { return reinterpret_cast<float*>(&cells); }

  std::size_t size_ = 0;
  std::vector<kernels::RowPair> pairs_;
  std::vector<kernels::TileWeights> weights_;
  std::vector<kernels::Cells> scores_;
};

}  // namespace amble
