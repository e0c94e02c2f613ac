#include "train/row_gatherer.h"

#include <algorithm>
#include <memory>

#include "base/threads.h"

namespace amble {
namespace {

// For a process that holds whole rows.
void copy_rows(const Slice& slice, std::size_t first, std::size_t last, float* into, std::size_t columns) {
  const RowLayout& layout = slice.layout;
  parallel_blocks(last - first, rows_in_task(columns), [&](std::size_t begin, std::size_t end) {
    if (layout.count == columns && layout.width() == columns)
      return slice.read(first + begin, first + end, into + begin * columns);
    Matrix padded(end - begin, layout.width());
    slice.read(first + begin, first + end, padded.data());
    for (std::size_t row = begin; row < end; ++row)
      std::copy_n(padded.row(row - begin).data(), layout.count, into + row * columns);
  });
}

}  // namespace

Slice Slice::of(const Matrix& table, const RowLayout& layout) {
  return {layout, [&table, layout](std::size_t begin, std::size_t end, float* values) {
            for (std::size_t row = begin; row < end; ++row, values += layout.width())
              layout.read(table.row(row).first(layout.stored_width()), {values, layout.width()});
          }};
}

RowSource RowGatherer::whole(std::size_t rows, std::size_t columns, std::vector<Slice> tables) {
  const std::size_t first = tables_.size();
  std::ranges::move(tables, std::back_inserter(tables_));
  const auto read = [this, first, last = tables_.size(), columns, block = std::make_shared<Matrix>()](
                        std::size_t begin, std::size_t end) {
    const std::size_t size = (end - begin) * columns;
    // The pages of a new Matrix are first touched by the threads that fill them.
    if (block->size() < size) *block = Matrix(end - begin, columns);
    float* into = block->data();
    for (std::size_t slice = first; slice < last; ++slice) {
      fetch({slice, begin, end}, into, columns);
      into += std::get<Slice>(tables_[slice]).layout.dimensions;
    }
    return std::span<const float>(block->data(), size);
  };
  return {rows, columns, read};
}

RowSource RowGatherer::dealt(TallView rows) {
  const RowShare share = rows.share();
  const std::size_t columns = rows.columns;
  const std::size_t table = tables_.size();
  tables_.emplace_back(std::move(rows));
  if (ranks_ == nullptr)
    return {share.rows(), columns, [this, table](std::size_t begin, std::size_t end) {
              return answer({table, begin, end});
            }};
  // The rows from `first` on that have arrived. Readers go through them in order, so few are fetched twice.
  struct Window {
    std::size_t first = 0;
    std::vector<float> values;
  };
  const auto read = [this, table, share, columns, window = std::make_shared<Window>()](std::size_t begin,
                                                                                       std::size_t end) {
    auto& [first, values] = *window;
    const auto reach = [&] { return window->first + window->values.size() / columns; };
    if (begin < first || begin >= reach()) {
      first = begin / share.stripe() * share.stripe();
      values.clear();
    } else if (end > reach()) {
      values.erase(values.begin(), values.begin() + static_cast<std::ptrdiff_t>((begin - first) * columns));
      first = begin;
    }
    while (reach() < end) {
      const std::span<const float> stripe = answer(announced({table, reach(), reach() + share.stripe()}));
      values.insert(values.end(), stripe.begin(), stripe.end());
    }
    return std::span<const float>(values).subspan((begin - first) * columns, (end - begin) * columns);
  };
  return {share.rows(), columns, read};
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

// Each rank's values in turn, in as much room as those of rank 0 take.
std::span<const float> RowGatherer::answer(const Request& request) {
  const auto& table = tables_.at(request.table);
  const std::span<const float> own = std::holds_alternative<Slice>(table)
                                         ? own_slices(std::get<Slice>(table), request.begin, request.end)
                                         : own_rows(std::get<TallView>(table), request.begin, request.end);
  return ranks_ == nullptr ? own : ranks_->gather(own);
}

std::span<const float> RowGatherer::own_slices(const Slice& slice, std::size_t begin, std::size_t end) {
  const std::size_t width = slice.layout.width();
  const std::size_t size = (end - begin) * slice_of(slice.layout.dimensions, 0, size_of(ranks_), {}).width();
  if (own_.size() < size) own_.resize(size);
  parallel_blocks(end - begin, rows_in_task(width), [&](std::size_t from, std::size_t to) {
    slice.read(begin + from, begin + to, own_.data() + from * width);
  });
  return {own_.data(), size};
}

// Ranks are asked for a whole stripe, so that their blocks end to end are its rows in order.
std::span<const float> RowGatherer::own_rows(const TallView& rows, std::size_t begin, std::size_t end) {
  const RowShare share = rows.share();
  const std::size_t size = (end - begin) / share.rank_count() * rows.columns;
  if (own_.size() < size) own_.resize(size);
  if (ranks_ != nullptr) std::tie(begin, end) = share.own_in(begin / share.stripe());
  parallel_blocks(end - begin, Rotation::kMostRows, [&](std::size_t from, std::size_t to) {
    rows.read(begin + from, {&own_[from * rows.columns], (to - from) * rows.columns});
  });
  return {own_.data(), size};
}

void RowGatherer::fetch(const Request& request, float* into, std::size_t columns) {
  const Slice& slice = std::get<Slice>(tables_[request.table]);
  if (ranks_ == nullptr) return copy_rows(slice, request.begin, request.end, into, columns);
  const std::span<const float> all = answer(announced(request));
  const std::size_t ranks = size_of(ranks_);
  parallel_blocks(
      request.end - request.begin, rows_in_task(columns), [&](std::size_t begin, std::size_t end) {
        for (std::size_t rank = 0; rank < ranks; ++rank) {
          const RowLayout sent = slice_of(slice.layout.dimensions, rank, ranks, {});
          const float* values = all.data() + rank * (all.size() / ranks);
          for (std::size_t row = begin; row < end; ++row)
            std::copy_n(values + row * sent.width(), sent.count, into + row * columns + sent.first);
        }
      });
}

}  // namespace amble
