#include "train/tile_batch.h"

#include <numeric>

namespace amble {

using kernels::kGroup;
using kernels::Side;

void TileBatch::clear() {
  left_.clear();
  right_.clear();
  tiles_.clear();
}

void TileBatch::set_inputs(Matrix& table, std::span<const std::uint32_t> rows) {
  left_.assign((rows.size() + kGroup - 1) / kGroup * kGroup, padding_);
  for (std::size_t at = 0; at < rows.size(); ++at) left_[at] = table.row(rows[at]).data();
  inputs_in_.assign(left_groups(), kernels::Quad{1, 1, 1, 1});
  for (std::size_t at = rows.size(); at < left_.size(); ++at) inputs_in_.back()[at % kGroup] = 0;
}

void TileBatch::prefetch() const {
  for (const float* row : left_) kernels::prefetch_row(row, width_);
  for (const float* row : right_) kernels::prefetch_row(row, width_);
}

LossSum TileBatch::write_gradients(GradientLog& log, const TileBatch& next, bool want_loss) {
  if (tiles_.empty()) return {};
  if (scores_.size() < tiles_.size()) scores_.resize(weights_.size());
  kernels::score_tiles(left_, right_, tiles_, width_, scores_.data());
  LossSum loss;
  if (want_loss) {
    loss.total = kernels::logistic_loss(weights(), scores_.data());
    kernels::Quad total = {};
    for (const auto& [positive, negative] : weights()) {
      for (std::size_t row = 0; row < kGroup; ++row) total += positive[row] + negative[row];
    }
    loss.weight = total[0] + total[1] + total[2] + total[3];
  }
  kernels::logistic_slopes(weights(), scores_.data());
  write_side(Side::kLeft, log, next);
  write_side(Side::kRight, log, next);
  return loss;
}

void TileBatch::write_side(Side side, GradientLog& log, const TileBatch& next) {
  const bool left = side == Side::kLeft;
  const std::vector<float*>& rows = left ? left_ : right_;
  const auto own = left ? &kernels::Tile::left : &kernels::Tile::right;
  const auto other = left ? &kernels::Tile::right : &kernels::Tile::left;

  starts_.assign(rows.size() / kGroup + 2, 0);
  for (const kernels::Tile& tile : tiles_) ++starts_[tile.*own + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  links_.resize(tiles_.size());
  for (std::uint32_t index = 0; index < tiles_.size(); ++index) {
    links_[starts_[tiles_[index].*own + 1]++] = {index, tiles_[index].*other};
  }
  starts_.pop_back();
  kernels::tile_gradients(side, starts_, links_.data(), scores_.data(), left ? right_ : left_, width_,
                          log.append(rows, padding_), left ? next.left_ : next.right_);
}

}  // namespace amble
