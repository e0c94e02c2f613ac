#pragma once

#include <span>
#include <vector>

#include "amble/matrix.h"
#include "kernels/tiles.h"
#include "train/gradient_log.h"
#include "train/row_layout.h"
#include "train/run.h"

namespace amble {

/// Consecutive groups of a batch that hold the rows of one sequence, such as a walk.
struct TileInputs {
  Matrix* table = nullptr;
  std::uint32_t first_group = 0;
  std::uint32_t groups = 0;
  /// Of the last group.
  kernels::Quad last_present = {};

  /// 1 for each row of its `group`-th group, and 0 for padding.
  kernels::Quad present(std::uint32_t group) const {
    return group + 1 == groups ? last_present : kernels::Quad{1, 1, 1, 1};
  }
};

/// The pairs of one work item, such as a walk, laid out for the tile kernels. A group is four rows, and a
/// tile is the 4 x 4 pairs between two groups. With s the dot product of a pair less the offset, and its two
/// weights, it costs
///
///   -positive log sigmoid(s) - negative log sigmoid(-s).
class TileBatch {
 public:
  /// `padding` is a row of zeros that fills up short groups.
  TileBatch(const RowLayout& layout, Matrix& padding) : layout_(layout), padding_(padding.data()) {}

  void clear();
  /// What is taken off every score, until the next clear().
  void set_offset(float offset) { offset_ = offset; }
  /// A row's index in `rows` is its position, by which targets refer to it.
  TileInputs add_inputs(Matrix& table, std::span<const std::uint32_t> rows);
  /// Adds a group of up to four rows, and returns its number.
  std::uint32_t add_group(std::span<float* const> rows) {
    for (std::size_t at = 0; at < kernels::kGroup; ++at)
      rows_.push_back(at < rows.size() ? rows[at] : padding_);
    return groups() - 1;
  }
  std::uint32_t groups() const { return static_cast<std::uint32_t>(rows_.size() / kernels::kGroup); }

  /// The weights of padding are 0. Those of a group with itself are symmetric.
  [[gnu::always_inline]] void add_tile(std::uint32_t left_group, std::uint32_t right_group,
                                       const kernels::Cells& positive, const kernels::Cells& negative) {
    if (tile_count_ == tiles_.size()) grow();
    kernels::TileWeights& weights = weights_[tile_count_];
    // Row by row: GCC would clear a whole block with a slow string instruction.
    for (std::size_t row = 0; row < kernels::kGroup; ++row) {
      weights.positive[row] = positive[row];
      weights.negative[row] = negative[row];
    }
    tiles_[tile_count_++] = {left_group, right_group};
  }
  kernels::Rows rows() const { return rows_; }
  std::span<const kernels::Tile> tiles() const { return {tiles_.data(), tile_count_}; }
  std::span<const kernels::TileWeights> weights() const { return {weights_.data(), tile_count_}; }

  /// The rows, for fetching while another batch is worked on.
  kernels::Upcoming upcoming() const { return {rows_, layout_.stored_width()}; }
  /// One block of `scores` for each tile, over this process's columns.
  void score(kernels::Cells* scores, kernels::Upcoming upcoming = {});
  LossSum loss(const kernels::Cells* scores) const;
  /// After score(): appends every row's gradient to `log` as a packed row. It uses up the scores.
  void write_gradients(kernels::Cells* scores, GradientLog& log, kernels::Upcoming upcoming = {});

 private:
  kernels::FixedRows fixed() { return {layout_.width(), fixed_words_.data(), units_}; }
  void grow();
  void split_crowded_groups();

  RowLayout layout_;
  float* padding_;
  float offset_ = 0;
  std::vector<float*> rows_;
  /// The kernels work on these copies of the rows.
  Array<std::uint32_t> fixed_words_;
  std::vector<kernels::Quad> units_;
  /// So many of the two lists are in use.
  std::size_t tile_count_ = 0;
  std::vector<kernels::Tile> tiles_;
  std::vector<kernels::TileWeights> weights_;
};

}  // namespace amble
