#include "train/tiles/tile_batch.h"

#include <algorithm>
#include <array>

namespace amble {

using kernels::kGroup;

void TileBatch::clear() {
  offset_ = 0;
  rows_.clear();
  tile_count_ = 0;
}

void TileBatch::grow() {
  tiles_.resize(2 * tiles_.size() + 64);
  weights_.resize(tiles_.size());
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

// A group with too many tiles goes on as another with the same rows, whose gradients are added later.
void TileBatch::split_crowded_groups() {
  if (tile_count_ <= kernels::kMostTilesOfGroup) return;
  struct Standin {
    std::uint32_t group;
    std::uint32_t tiles;
  };
  std::vector<Standin> standins(groups());
  for (std::uint32_t group = 0; group < groups(); ++group) standins[group] = {group, 0};
  const auto with_room = [&](std::uint32_t group) {
    Standin& standin = standins[group];
    if (++standin.tiles > kernels::kMostTilesOfGroup) [[unlikely]] {
      std::array<float*, kGroup> rows = {};
      std::copy_n(&rows_[group * kGroup], kGroup, rows.begin());
      standin = {add_group(rows), 1};
    }
    return standin.group;
  };
  for (kernels::Tile& tile : std::span(tiles_).first(tile_count_))
    tile = {with_room(tile.left), with_room(tile.right)};
}

void TileBatch::score(kernels::Cells* scores, kernels::Upcoming upcoming) {
  split_crowded_groups();
  const std::size_t words = rows_.size() * kernels::packed_words(layout_.width());
  if (fixed_words_.size() < words) fixed_words_.resize(words);
  units_.resize(groups());
  kernels::fix_rows(rows_, layout_.precision, fixed());
  kernels::score_tiles(fixed(), tiles(), scores, upcoming);
}

LossSum TileBatch::loss(const kernels::Cells* scores) const {
  kernels::Quad total = {};
  for (const auto& [positive, negative] : weights()) {
    for (std::size_t row = 0; row < kGroup; ++row) total += positive[row] + negative[row];
  }
  return {kernels::logistic_loss(weights(), scores, offset_), total[0] + total[1] + total[2] + total[3]};
}

void TileBatch::write_gradients(kernels::Cells* scores, GradientLog& log, kernels::Upcoming upcoming) {
  if (tile_count_ == 0) return;
  kernels::logistic_slopes(weights(), scores, offset_);
  kernels::tile_gradients(fixed(), tiles(), scores, log.append(rows_, padding_), upcoming);
}

}  // namespace amble
