#include "train/slices.h"

#include <algorithm>

#include "base/row_source.h"

namespace amble {
namespace {

// One stripe of rows on its way. Before a trade or after it, block r is either this rank's rows in the
// columns of rank r, or the rows of rank r in this rank's columns.
class Stripe {
 public:
  Stripe(const RowShare& share, const RowLayout& layout)
      : share_(share), layout_(layout), values_(share.stripe(), slice(0).width()) {}

  // Calls visit(node, its slice) for each row of a stripe.
  void for_each_slice(std::size_t number, absl::FunctionRef<void(std::size_t, std::span<float>)> visit) {
    const std::size_t first = number * share_.stripe();
    parallel_blocks(std::min(share_.stripe(), share_.rows() - first), kRows,
                    [&](std::size_t begin, std::size_t end) {
                      for (std::size_t row = begin; row < end; ++row)
                        visit(first + row, values_.row(row).first(layout_.width()));
                    });
  }

  // Calls visit(node, row) for each of this rank's rows in it. The row has `width` floats. It comes from the
  // stripe, or if the visit `fills` it, goes there.
  void for_each_own_row(std::size_t number, std::size_t width, bool fills,
                        absl::FunctionRef<void(std::size_t, std::span<float>)> visit) {
    const std::size_t first = share_.own_in(number).first;
    parallel_blocks(share_.own_in(number).second - first, kRows, [&](std::size_t begin, std::size_t end) {
      std::vector<float> row(width);
      for (std::size_t at = begin; at < end; ++at) {
        if (fills) visit(first + at, row);
        for (std::size_t rank = 0; rank < share_.rank_count(); ++rank) {
          const std::span<float> whole = std::span(row).subspan(slice(rank).first, slice(rank).count);
          const std::span<float> sliced = values_.row(rank * share_.block() + at);
          if (fills) std::fill(std::ranges::copy(whole, sliced.begin()).out, sliced.end(), 0.0F);
          if (!fills) std::copy_n(sliced.begin(), whole.size(), whole.begin());
        }
        if (!fills) visit(first + at, row);
      }
    });
  }

  void trade() { share_.ranks()->trade(std::as_writable_bytes(values_.values())); }

 private:
  static constexpr std::size_t kRows = 64;

  RowLayout slice(std::size_t rank) const {
    return slice_of(layout_.dimensions, rank, share_.rank_count(), {});
  }

  RowShare share_;
  RowLayout layout_;
  Matrix values_;
};

}  // namespace

RowLayout slice_of(std::size_t dimensions, std::size_t rank, std::size_t ranks, Precision precision) {
  const std::size_t narrow = dimensions / ranks;
  const std::size_t wider = dimensions % ranks;
  return {dimensions, rank * narrow + std::min(rank, wider), narrow + (rank < wider ? 1 : 0), precision};
}

Matrix slices_of_rows(const TallView& rows, const RowLayout& layout) {
  const RowShare share = rows.share();
  Matrix table(rows.rows, layout.stored_width());
  if (rows.ranks == nullptr) {
    share.for_all_own(rows_in_task(rows.columns), [&](std::size_t begin, std::size_t end) {
      std::vector<float> block((end - begin) * rows.columns);
      std::vector<float> padded(layout.width());
      rows.read(begin, block);
      for (std::size_t node = begin; node < end; ++node) {
        std::copy_n(&block[(node - begin) * rows.columns], rows.columns, padded.begin());
        layout.write(padded, table.row(node));
      }
    });
    return table;
  }
  Stripe stripe(share, layout);
  for (std::size_t number = 0; number < share.stripe_count(); ++number) {
    stripe.for_each_own_row(number, rows.columns, true, rows.read);
    stripe.trade();
    stripe.for_each_slice(
        number, [&](std::size_t node, std::span<float> slice) { layout.write(slice, table.row(node)); });
  }
  return table;
}

TallMatrix rows_of_slices(const Matrix& table, const RowLayout& layout, Collective* ranks) {
  TallMatrix rows(table.rows(), kernels::padded_width(layout.dimensions), ranks);
  const auto read = [&](std::size_t node, std::span<float> slice) { layout.read(table.row(node), slice); };
  if (ranks == nullptr) {
    rows.fill_rows(read);
    return rows;
  }
  Stripe stripe(rows.share(), layout);
  for (std::size_t number = 0; number < rows.share().stripe_count(); ++number) {
    stripe.for_each_slice(number, read);
    stripe.trade();
    stripe.for_each_own_row(number, rows.columns(), false, std::bind_front(&TallMatrix::write, &rows));
  }
  return rows;
}

}  // namespace amble
