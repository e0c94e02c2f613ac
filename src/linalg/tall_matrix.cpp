#include "linalg/tall_matrix.h"

#include <array>

#include "base/memory.h"
#include "base/threads.h"
#include "linalg/normalise.h"

namespace amble {
namespace {

std::size_t slice_width(std::size_t columns, const Collective* ranks) {
  return kernels::padded_width((columns + size_of(ranks) - 1) / size_of(ranks));
}

}  // namespace

std::span<float> thread_scratch(Scratch use, std::size_t floats) {
  thread_local std::array<Array<float>, 3> buffers;
  Array<float>& buffer = buffers[static_cast<std::size_t>(use)];
  if (buffer.size() < floats) buffer.resize(floats);
  return {buffer.data(), floats};
}

std::uint64_t thread_scratch_bytes(std::size_t columns) {
  // Blocks of up to 128 rows, as operand and product, and as much again for buffers that they outgrew.
  return worker_count() * 4 * 128 * columns * sizeof(float);
}

TallMatrix::TallMatrix(std::size_t rows, std::size_t columns, Collective* ranks)
    : share_(rows, ranks), columns_(columns), slice_(slice_width(columns, ranks)) {
  const std::size_t width = panel_width(rows, columns, ranks);
  for (std::size_t column = 0; column < slice_; column += width)
    panels_.emplace_back(share_.stripe_count() * share_.stripe(), std::min(width, slice_ - column));
}

TallMatrix TallMatrix::copy() const {
  TallMatrix copy = beside(columns_);
  copy.fill_rows(std::bind_front(&TallMatrix::read, this));
  return copy;
}

std::uint64_t TallMatrix::bytes(std::size_t rows, std::size_t columns, Collective* ranks) {
  const RowShare share(rows, ranks);
  const std::uint64_t column = share.stripe_count() * share.stripe() * sizeof(kernels::Bfloat16);
  const std::size_t slice = slice_width(columns, ranks);
  const std::size_t width = std::max<std::size_t>(panel_width(rows, columns, ranks), 1);
  return slice / width * allocated_size(column * width) + allocated_size(column * (slice % width));
}

// A product reads its operand at random, and is as quick with a cache line a row as with several. Only a
// panel that stays in the caches gains from being wider.
std::size_t TallMatrix::panel_width(std::size_t rows, std::size_t columns, Collective* ranks) {
  constexpr std::size_t kCacheLine = 64;
  constexpr std::size_t kCached = std::size_t{32} << 20U;
  const std::size_t slice = slice_width(columns, ranks);
  const std::size_t lines = kCached / kCacheLine / std::max<std::size_t>(rows, 1);
  // Ranks are for saving memory, so the spare panel must not be as large as all that one of them holds.
  const std::size_t most = size_of(ranks) > 1 ? kernels::padded_width(slice / 2) : slice;
  return std::min(most, std::max<std::size_t>(lines, 1) * kCacheLine / sizeof(kernels::Bfloat16));
}

template <class Visit>
void TallMatrix::for_each_piece(std::size_t first, std::size_t count, Visit visit) const {
  std::size_t row = first - share_.rank() * share_.block();
  for (std::size_t column = 0; column < columns_; row += share_.block()) {
    for (std::size_t index = 0; index < panels_.size() && column < columns_; ++index) {
      const std::size_t width = panels_[index].columns();
      visit(index, row, kernels::Strip{count, width, columns_, std::min(width, columns_ - column)}, column);
      column += width;
    }
  }
}

void TallMatrix::read(std::size_t first, std::span<float> values) const {
  for_each_piece(first, values.size() / columns_,
                 [&](std::size_t panel, std::size_t row, kernels::Strip strip, std::size_t column) {
                   kernels::from_bfloat16(panels_[panel].row(row), strip, values.data() + column);
                 });
}

void TallMatrix::write(std::size_t first, std::span<const float> values) {
  for_each_piece(first, values.size() / columns_,
                 [&](std::size_t panel, std::size_t row, kernels::Strip strip, std::size_t column) {
                   kernels::to_bfloat16(values.data() + column, strip, panels_[panel].row(row));
                 });
}

void TallMatrix::edit_rows(absl::FunctionRef<void(std::size_t, std::span<float>)> edit) {
  share_.for_all_own(kCachedRows, [&](std::size_t begin, std::size_t end) {
    const std::span<float> block = thread_scratch(Scratch::kOperand, (end - begin) * columns_);
    read(begin, block);
    for (std::size_t index = begin; index < end; ++index)
      edit(index, block.subspan((index - begin) * columns_, columns_));
    write(begin, block);
  });
}

void TallMatrix::fill_rows(absl::FunctionRef<void(std::size_t, std::span<float>)> fill) {
  share_.for_all_own(kCachedRows, [&](std::size_t begin, std::size_t end) {
    const std::span<float> block = thread_scratch(Scratch::kOperand, (end - begin) * columns_);
    for (std::size_t index = begin; index < end; ++index)
      fill(index, block.subspan((index - begin) * columns_, columns_));
    write(begin, block);
  });
}

void TallMatrix::trade(Panel& panel) const {
  for (std::size_t row = 0; row < panel.rows() && ranks() != nullptr; row += share_.stripe())
    ranks()->trade(std::as_writable_bytes(std::span(panel.row(row), share_.stripe() * panel.columns())));
}

void TallMatrix::edit_panels(absl::FunctionRef<void(Panel&, std::size_t)> edit) {
  std::size_t column = share_.rank() * slice_;
  for (Panel& panel : panels_) {
    trade(panel);
    edit(panel, column);
    trade(panel);
    column += panel.columns();
  }
}

void TallMatrix::normalise_rows() {
  edit_rows([](std::size_t /*index*/, std::span<float> row) { normalise(row); });
}

}  // namespace amble
