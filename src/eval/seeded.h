#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

#include "amble/option.h"
#include "base/random.h"

namespace amble {

inline Option seed_option(std::int64_t& field) {
  return {field, "seed", "The same seed gives the same result", {0, 9e18}};
}

/// 0 to count - 1 in random order. std::shuffle would differ between standard libraries.
template <class Index>
std::vector<Index> permutation(std::size_t count, Random random) {
  std::vector<Index> order(count);
  std::iota(order.begin(), order.end(), Index{0});
  for (std::size_t left = count; left > 1; --left) std::swap(order[left - 1], order[random.below(left)]);
  return order;
}

}  // namespace amble
