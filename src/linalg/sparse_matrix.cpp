#include "linalg/sparse_matrix.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/threads.h"

namespace amble {
namespace {

// The entries and rows of one thread's task.
constexpr std::size_t kTaskWork = 4096;
// Enough to even out the threads. Each task has to search for its rows.
constexpr std::size_t kTasksPerThread = 64;

// A row counts as one entry more than it has.
std::uint64_t work_in(std::span<const std::uint64_t> offsets) {
  return offsets.back() + offsets.size() - 1;
}

// The first row of one of so many parts of about equal work.
std::size_t start_of_part(std::span<const std::uint64_t> offsets, std::size_t part, std::size_t parts) {
  const auto work = static_cast<std::uint64_t>(__uint128_t{work_in(offsets)} * part / parts);
  const auto is_before = [&](const std::uint64_t& offset) {
    return offset + (&offset - offsets.data()) < work;
  };
  return static_cast<std::size_t>(std::ranges::partition_point(offsets, is_before) - offsets.begin());
}

}  // namespace

void for_each_row_range(std::span<const std::uint64_t> offsets, const Control& control,
                        absl::FunctionRef<void(std::size_t, std::size_t)> body) {
  const std::size_t parts =
      std::min<std::size_t>(work_in(offsets) / kTaskWork + 1, kTasksPerThread * worker_count());
  parallel_for(parts, [&](std::size_t part) {
    const std::size_t end = start_of_part(offsets, part + 1, parts);
    for (std::size_t row = start_of_part(offsets, part, parts); row < end; row += kRangeRows) {
      control.throw_if_cancelled();
      body(row, std::min(row + kRangeRows, end));
    }
  });
}

SparseMatrix::SparseMatrix(std::size_t rows, std::size_t column_count,
                           absl::FunctionRef<std::size_t(std::size_t)> size_of, bool has_values)
    : row_count_(rows), column_count_(column_count), offsets_(rows + 1) {
  parallel_blocks(rows, kRangeRows, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) offsets_[row + 1] = size_of(row);
  });
  std::partial_sum(offsets_.data(), offsets_.data() + rows + 1, offsets_.data());
  columns_ = Slab<std::uint32_t>(offsets_[rows]);
  if (has_values) values_ = Slab<float>(offsets_[rows]);
}

// A counting sort by column, in which each part of the rows has its own stretch of each column.
SparseMatrix SparseMatrix::transpose_of(const kernels::SparseRows& matrix, std::size_t column_count) {
  const std::span<const std::uint64_t> offsets = matrix.offsets;
  const std::size_t parts =
      std::clamp<std::size_t>(offsets.back() / (4 * column_count + 1), 1, worker_count());
  Slab<std::uint64_t> places(parts * column_count);
  const auto for_each_entry = [&](const auto& visit) {
    parallel_for(parts, [&](std::size_t part) {
      const std::size_t end = start_of_part(offsets, part + 1, parts);
      for (std::size_t row = start_of_part(offsets, part, parts); row < end; ++row) {
        for (std::uint64_t entry = offsets[row]; entry < offsets[row + 1]; ++entry)
          visit(row, entry, places[part * column_count + matrix.columns[entry]]++);
      }
    });
  };
  for_each_entry([](std::size_t /*row*/, std::uint64_t /*entry*/, std::uint64_t /*place*/) {});
  const auto size_of_column = [&](std::size_t column) {
    std::uint64_t size = 0;
    for (std::size_t part = 0; part < parts; ++part) {
      const std::uint64_t own = std::exchange(places[part * column_count + column], size);
      size += own;
    }
    return size;
  };
  SparseMatrix result(column_count, offsets.size() - 1, size_of_column, matrix.values != nullptr);
  for_each_entry([&](std::size_t row, std::uint64_t entry, std::uint64_t place) {
    place += result.offsets_[matrix.columns[entry]];
    result.columns_[place] = static_cast<std::uint32_t>(row);
    if (matrix.values != nullptr) result.values_[place] = matrix.values[entry];
  });
  return result;
}

void SparseMatrix::for_each_row(absl::FunctionRef<void(std::size_t)> body) const {
  for_each_row_range(view().offsets, {}, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) body(row);
  });
}

void SparseMatrix::multiply(const Panel& dense, const Control& control, Panel& result) const {
  for_each_row_range(view().offsets, control, [&](std::size_t begin, std::size_t end) {
    const std::span<float> product = thread_scratch(Scratch::kProduct, (end - begin) * dense.columns());
    kernels::multiply_sparse(some_rows(view(), begin, end), dense.row(0), dense.columns(), product.data());
    result.write(begin, product);
  });
}

}  // namespace amble
