#include "base/row_source.h"

#include <algorithm>

#include "base/threads.h"

namespace amble {

RowSource RowSource::of(const Matrix& matrix) {
  return {matrix.rows(), matrix.columns(), [&matrix](std::size_t begin, std::size_t end) {
            return matrix.values().subspan(begin * matrix.columns(), (end - begin) * matrix.columns());
          }};
}

void RowSource::for_each_block(absl::FunctionRef<void(std::size_t, std::span<const float>)> consume) const {
  const std::size_t block = rows_in_block(columns);
  for (std::size_t first = 0; first < rows; first += block)
    consume(first, read(first, std::min(rows, first + block)));
}

std::size_t rows_in_block(std::size_t columns) {
  return rows_in_task(columns) * 8 * std::clamp<std::size_t>(worker_count(), 2, 64);
}

std::size_t rows_in_task(std::size_t columns) {
  constexpr std::size_t kFloats = 32768;
  return kFloats / std::max<std::size_t>(columns, 1) + 1;
}

}  // namespace amble
