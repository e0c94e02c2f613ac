#include "train/tiles/tile_batch.h"

#include <numeric>

namespace amble {

using kernels::kGroup;

void TileBatch::clear() {
  offset_ = 0;
  rows_.clear();
  tiles_.clear();
}

TileInputs TileBatch::add_inputs(Matrix& table, std::span<const std::uint32_t> rows) {
  TileInputs inputs = {
      &table, groups(), static_cast<std::uint32_t>((rows.size() + kGroup - 1) / kGroup), {1, 1, 1, 1}};
  const std::size_t first = rows_.size();
  rows_.resize(first + inputs.groups * kGroup, padding_);
  for (std::size_t at = 0; at < rows.size(); ++at) rows_[first + at] = table.row(rows[at]).data();
  for (std::size_t at = rows.size(); at % kGroup != 0; ++at) inputs.last_present[at % kGroup] = 0;
  return inputs;
}

kernels::Rows TileBatch::operands() const {
  if (layout_.precision == Precision::kFull) return rows_;
  return std::span(widened_rows_).first(rows_.size());
}

void TileBatch::score(kernels::Cells* scores, kernels::Upcoming upcoming) {
  const std::size_t width = layout_.width();
  if (layout_.precision == Precision::kHalf) {
    if (widened_rows_.size() < rows_.size()) {
      widened_rows_.resize(rows_.capacity());
      widened_.resize(widened_rows_.size() * width);
      for (std::size_t row = 0; row < widened_rows_.size(); ++row)
        widened_rows_[row] = &widened_[row * width];
    }
    kernels::widen_rows(rows_, width, widened_.data());
  }
  kernels::score_tiles(operands(), tiles_, width, scores, upcoming);
}

LossSum TileBatch::loss(const kernels::Cells* scores) const {
  kernels::Quad total = {};
  for (const auto& [positive, negative] : weights()) {
    for (std::size_t row = 0; row < kGroup; ++row) total += positive[row] + negative[row];
  }
  return {kernels::logistic_loss(weights(), scores, offset_), total[0] + total[1] + total[2] + total[3]};
}

void TileBatch::write_gradients(kernels::Cells* scores, GradientLog& log, kernels::Upcoming upcoming) {
  if (tiles_.empty()) return;
  kernels::logistic_slopes(weights(), scores, offset_);
  link_tiles(scores);
  kernels::tile_gradients(operands(), starts_, links_.data(), scores, layout_.width(),
                          log.append(rows_, padding_), upcoming);
}

void TileBatch::link_tiles(kernels::Cells* slopes) {
  starts_.assign(2 * std::size_t{groups()} + 2, 0);
  for (const kernels::Tile& tile : tiles_) {
    ++starts_[2 * tile.left + 2];
    if (tile.left != tile.right) ++starts_[2 * tile.right + 3];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  links_.resize(2 * tiles_.size());
  for (std::uint32_t index = 0; index < tiles_.size(); ++index) {
    const auto [left, right] = tiles_[index];
    links_[starts_[2 * left + 1]++] = {index, right};
    if (left != right) {
      links_[starts_[2 * right + 2]++] = {index, left};
      continue;
    }
    // The tile is symmetric, so one side taken twice does for both.
    for (kernels::Quad& row : slopes[index]) row += row;
  }
  starts_.pop_back();
}

}  // namespace amble
