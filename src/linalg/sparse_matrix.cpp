#include "linalg/sparse_matrix.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/threads.h"

namespace amble {
namespace {

constexpr std::size_t kBlock = 4096;

}  // namespace

SparseMatrix::SparseMatrix(std::size_t rows, std::size_t column_count,
                           absl::FunctionRef<std::size_t(std::size_t)> size_of)
    : places_(std::make_shared<Places>(Places{column_count, Slab<std::uint64_t>(rows + 1)})) {
  std::uint64_t* offsets = places_->offsets.data();
  parallel_blocks(rows, kBlock / 16, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) offsets[row + 1] = size_of(row);
  });
  std::partial_sum(offsets, offsets + rows + 1, offsets);
  places_->columns = Slab<std::uint32_t>(offsets[rows]);
  values_ = Slab<float>(offsets[rows]);
}

SparseMatrix SparseMatrix::same_places() const {
  return SparseMatrix(places_);
}

// A row counts as one entry more than it has.
std::size_t SparseMatrix::start_of_part(std::size_t part, std::size_t parts) const {
  const auto work = static_cast<std::uint64_t>(__uint128_t{values_.size() + row_count()} * part / parts);
  const std::uint64_t* offsets = places_->offsets.data();
  const auto is_before = [&](const std::uint64_t& offset) { return offset + (&offset - offsets) < work; };
  return static_cast<std::size_t>(std::partition_point(offsets, offsets + row_count(), is_before) - offsets);
}

void SparseMatrix::for_each_range(absl::FunctionRef<void(std::size_t, std::size_t)> body) const {
  const std::size_t parts = (values_.size() + row_count()) / kBlock + 1;
  parallel_for(parts,
               [&](std::size_t part) { body(start_of_part(part, parts), start_of_part(part + 1, parts)); });
}

void SparseMatrix::for_each_row(absl::FunctionRef<void(std::size_t)> body) const {
  for_each_range([&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) body(row);
  });
}

// A counting sort, in which each part of the rows has its own place in each column.
SparseMatrix SparseMatrix::transposed() const {
  const std::size_t width = column_count();
  const std::size_t parts = std::clamp<std::size_t>(values_.size() / (4 * width + 1), 1, worker_count());
  Slab<std::uint64_t> places(parts * width);
  const auto for_each_entry = [&](const auto& visit) {
    parallel_for(parts, [&](std::size_t part) {
      const std::size_t end = start_of_part(part + 1, parts);
      for (std::size_t row = start_of_part(part, parts); row < end; ++row) {
        for (std::uint64_t entry = first(row); entry < first(row + 1); ++entry) {
          visit(row, entry, places[part * width + places_->columns[entry]]++);
        }
      }
    });
  };
  for_each_entry([](std::size_t /*row*/, std::uint64_t /*entry*/, std::uint64_t /*place*/) {});
  SparseMatrix result(width, row_count(), [&](std::size_t column) {
    std::uint64_t size = 0;
    for (std::size_t part = 0; part < parts; ++part) {
      const std::uint64_t own = std::exchange(places[part * width + column], size);
      size += own;
    }
    return size;
  });
  for_each_entry([&](std::size_t row, std::uint64_t entry, std::uint64_t place) {
    place += result.first(places_->columns[entry]);
    result.places_->columns[place] = static_cast<std::uint32_t>(row);
    result.values_[place] = values_[entry];
  });
  return result;
}

void SparseMatrix::multiply(const Bfloat16Matrix& dense, const Control& control,
                            absl::FunctionRef<void(std::size_t, std::span<float>)> take) const {
  constexpr std::size_t kRows = 128;
  for_each_range([&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; row += kRows) {
      const std::size_t rows = std::min(kRows, end - row);
      if (row == 0 || row / kBlock != (row + rows) / kBlock) control.throw_if_cancelled();
      const std::span<float> block = thread_room(0, rows * dense.columns());
      kernels::multiply_sparse({{&places_->offsets[row], rows + 1}, places_->columns.data(), values_.data()},
                               dense.row(0), dense.columns(), block.data());
      take(row, block);
    }
  });
}

void SparseMatrix::multiply(const Bfloat16Matrix& dense, const Control& control,
                            Bfloat16Matrix& result) const {
  multiply(dense, control,
           [&](std::size_t first_row, std::span<float> rows) { result.write(first_row, rows); });
}

}  // namespace amble
