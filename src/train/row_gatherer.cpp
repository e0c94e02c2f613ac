#include "train/row_gatherer.h"

#include <algorithm>
#include <memory>

#include "base/threads.h"

namespace amble {

RowLayout slice_of(std::size_t dimensions, std::size_t rank, std::size_t ranks, Precision precision) {
  const std::size_t narrow = dimensions / ranks;
  const std::size_t wider = dimensions % ranks;
  return {dimensions, rank * narrow + std::min(rank, wider), narrow + (rank < wider ? 1 : 0), precision};
}

Slice Slice::of(const Matrix& table, const RowLayout& layout) {
  return {layout, [&table, layout](std::size_t begin, std::size_t end, float* values) {
            for (std::size_t row = begin; row < end; ++row, values += layout.width())
              layout.read(table.row(row).first(layout.stored_width()), {values, layout.width()});
          }};
}

RowSource RowGatherer::whole(std::size_t rows, std::size_t columns, std::vector<Slice> tables) {
  const std::size_t first = slices_.size();
  std::ranges::move(tables, std::back_inserter(slices_));
  const auto read = [this, first, last = slices_.size(), columns, block = std::make_shared<Array<float>>()](
                        std::size_t begin, std::size_t end) {
    const std::size_t size = (end - begin) * columns;
    if (block->size() < size) block->resize(size);
    float* into = block->data();
    for (std::size_t slice = first; slice < last; ++slice) {
      fetch({slice, begin, end}, into, columns);
      into += slices_[slice].layout.dimensions;
    }
    return std::span<const float>(block->data(), size);
  };
  return {rows, columns, read};
}

void RowGatherer::on_rank_zero(absl::FunctionRef<void()> work) {
  const Request no_more = {};
  if (rank_in(ranks_) == 0) {
    work();
    announced(no_more);
    return;
  }
  for (Request request = announced({}); request.end != no_more.end; request = announced({})) answer(request);
}

RowGatherer::Request RowGatherer::announced(const Request& request) {
  return exchanged(ranks_, std::vector{request}).front();
}

// Each rank's rows in turn, in as much room as those of rank 0 take.
std::span<const float> RowGatherer::answer(const Request& request) {
  const Slice& slice = slices_.at(request.slice);
  const std::size_t width = slice.layout.width();
  const std::size_t rows = request.end - request.begin;
  const std::size_t size = rows * slice_of(slice.layout.dimensions, 0, size_of(ranks_), {}).width();
  if (own_.size() < size) own_.resize(size);
  parallel_blocks(rows, rows_in_task(width), [&](std::size_t begin, std::size_t end) {
    slice.read(request.begin + begin, request.begin + end, own_.data() + begin * width);
  });
  const std::span<const float> own(own_.data(), size);
  return ranks_ == nullptr ? own : ranks_->gather(own);
}

void RowGatherer::fetch(const Request& request, float* into, std::size_t columns) {
  const std::span<const float> all = answer(announced(request));
  const std::size_t ranks = size_of(ranks_);
  parallel_blocks(
      request.end - request.begin, rows_in_task(columns), [&](std::size_t begin, std::size_t end) {
        for (std::size_t rank = 0; rank < ranks; ++rank) {
          const RowLayout sent = slice_of(slices_[request.slice].layout.dimensions, rank, ranks, {});
          const float* values = all.data() + rank * (all.size() / ranks);
          for (std::size_t row = begin; row < end; ++row)
            std::copy_n(values + row * sent.width(), sent.count, into + row * columns + sent.first);
        }
      });
}

}  // namespace amble
