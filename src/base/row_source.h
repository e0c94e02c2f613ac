#pragma once

#include <absl/functional/function_ref.h>

#include <functional>
#include <span>

#include "amble/matrix.h"

namespace amble {

/// A matrix that need not be in memory: its rows may be gathered from other ranks, widened from 16 bits or
/// worked out as they are asked for, any number of times.
struct RowSource {
  std::size_t rows = 0;
  std::size_t columns = 0;
  /// Rows [begin, end) with no gap between them, valid until the next call. Not for parallel loops: it has
  /// its own.
  std::function<std::span<const float>(std::size_t begin, std::size_t end)> read;

  /// The matrix must outlive the result.
  static RowSource of(const Matrix& matrix);

  /// Reads all rows in order, a few megabytes at a time.
  void for_each_block(absl::FunctionRef<void(std::size_t first_row, std::span<const float>)> consume) const;
};

/// How many rows of this length make a block: enough for all threads, and few enough to stay in the caches.
std::size_t rows_in_block(std::size_t columns);
/// How many make one thread's task. A block is a whole number of tasks.
std::size_t rows_in_task(std::size_t columns);

}  // namespace amble
