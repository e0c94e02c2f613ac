#pragma once

#include <absl/functional/function_ref.h>

#include <algorithm>
#include <cstddef>

#include "amble/control.h"

namespace amble {

/// Runs `work` on the calling thread, with control.threads threads for the parallel loops inside it.
/// Every public function that works in parallel starts here.
void with_threads(const Control& control, absl::FunctionRef<void()> work);

/// Calls `body` for each index below `count`, in any order, and rethrows the first exception.
void parallel_for(std::size_t count, absl::FunctionRef<void(std::size_t)> body);

/// Calls `body` for [0, block), [block, 2 block) and so on. The blocks do not depend on the thread count.
inline void parallel_blocks(std::size_t count, std::size_t block,
                            absl::FunctionRef<void(std::size_t begin, std::size_t end)> body) {
  parallel_for((count + block - 1) / block,
               [&](std::size_t index) { body(index * block, std::min(count, (index + 1) * block)); });
}

std::size_t worker_count();
/// Below worker_count(), and unique among the threads of a loop: an index for scratch space.
std::size_t worker_index();

}  // namespace amble
