#pragma once

#include <span>
#include <vector>

#include "amble/matrix.h"
#include "kernels/tiles.h"
#include "train/gradient_log.h"
#include "train/run.h"

namespace amble {

/// The pairs of one work item, such as a walk, laid out for the tile kernels.
class TileBatch {
 public:
  /// `padding` is a row of zeros that fills up short groups.
  explicit TileBatch(Matrix& padding) : padding_(padding.data()), width_(padding.columns()) {}

  void clear();
  /// The left rows. A row's index here is its position, by which targets refer to it.
  void set_inputs(Matrix& table, std::span<const std::uint32_t> rows);
  /// 1 for each input of the group, and 0 for padding.
  kernels::Quad inputs_in(std::uint32_t group) const { return inputs_in_[group]; }
  std::uint32_t left_groups() const { return static_cast<std::uint32_t>(left_.size() / kernels::kGroup); }

  /// Adds a group of up to four right rows, and returns its number.
  std::uint32_t add_right(std::span<float* const> rows) {
    for (std::size_t at = 0; at < kernels::kGroup; ++at)
      right_.push_back(at < rows.size() ? rows[at] : padding_);
    return right_groups() - 1;
  }
  std::uint32_t right_groups() const { return static_cast<std::uint32_t>(right_.size() / kernels::kGroup); }

  /// The weights of padding are 0.
  void add_tile(std::uint32_t left_group, std::uint32_t right_group, const kernels::Cells& positive,
                const kernels::Cells& negative) {
    if (tiles_.size() == weights_.size()) weights_.resize(2 * weights_.size() + 64);
    kernels::TileWeights& weights = weights_[tiles_.size()];
    // Row by row: GCC would clear a whole block with a slow string instruction.
    for (std::size_t row = 0; row < kernels::kGroup; ++row) {
      weights.positive[row] = positive[row];
      weights.negative[row] = negative[row];
    }
    tiles_.push_back({left_group, right_group});
  }
  kernels::Rows right_rows() const { return right_; }
  std::span<const kernels::Tile> tiles() const { return tiles_; }
  kernels::TileWeights& tile_weights(std::size_t tile) { return weights_[tile]; }
  std::span<const kernels::TileWeights> weights() const { return {weights_.data(), tiles_.size()}; }

  void prefetch() const;
  /// Appends every row's gradient to `log` as a packed row, and meanwhile prefetches the rows of `next`.
  /// Returns the loss if it is wanted, which takes longer.
  LossSum write_gradients(GradientLog& log, const TileBatch& next, bool want_loss);

 private:
  void write_side(kernels::Side side, GradientLog& log, const TileBatch& next);

  float* padding_;
  std::size_t width_;
  std::vector<kernels::Quad> inputs_in_;
  std::vector<float*> left_;
  std::vector<float*> right_;
  std::vector<kernels::Tile> tiles_;
  std::vector<kernels::TileWeights> weights_;
  std::vector<kernels::Cells> scores_;
  std::vector<std::uint32_t> starts_;
  std::vector<kernels::TileLink> links_;
};

}  // namespace amble
