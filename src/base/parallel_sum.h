#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "base/threads.h"

namespace amble {

/// Calls add(index, sums) for each index below `count`, in parallel, and returns the totals. The order of the
/// additions does not depend on the threads.
template <std::size_t Sums, class Add>
std::array<double, Sums> parallel_sums(std::size_t count, Add add) {
  constexpr std::size_t kBlock = 4096;
  std::vector<std::array<double, Sums>> parts((count + kBlock - 1) / kBlock);
  parallel_blocks(count, kBlock, [&](std::size_t begin, std::size_t end) {
    std::array<double, Sums> sums = {};
    for (std::size_t index = begin; index < end; ++index) add(index, sums);
    parts[begin / kBlock] = sums;
  });
  std::array<double, Sums> totals = {};
  for (const std::array<double, Sums>& part : parts) {
    for (std::size_t at = 0; at < Sums; ++at) totals[at] += part[at];
  }
  return totals;
}

}  // namespace amble
