#pragma once

#include <vector>

#include "kernels/tiles.h"
#include "train/run.h"

namespace amble {

/// Logistic regression on the dot products of unrelated pairs of rows, for objectives that tiles do not fit.
class PairBatch {
 public:
  /// A row, and where its descent direction is added: nowhere if null, which holds the row constant.
  struct End {
    const float* values;
    float* descent;
  };

  void clear();
  /// The pair costs -positive * log sigmoid(s) - negative * log sigmoid(-s), where s is its dot product +
  /// bias.
  void add(End first, End second, float positive, float negative, float bias = 0);
  /// Adds each end's descent, and returns the total cost.
  double descend(std::size_t width);
  /// After descend(): the negated derivative of the pair's cost by its score.
  float slope(std::size_t pair) const { return reinterpret_cast<const float*>(scores_.data())[pair]; }

 private:
  std::vector<const float*> firsts_;
  std::vector<const float*> seconds_;
  std::vector<float*> first_descents_;
  std::vector<float*> second_descents_;
  std::vector<float> biases_;
  std::vector<kernels::TileWeights> weights_;
  std::vector<kernels::Cells> scores_;
};

}  // namespace amble
