#include "sampling/huffman_tree.h"

#include <algorithm>

namespace amble {
namespace {

// By the two-queue method. Leaves are numbered before inner nodes.
std::vector<std::uint32_t> leaf_depths(std::span<const std::uint32_t> counts) {
  const std::size_t leaves = counts.size();
  std::vector<std::pair<std::uint32_t, std::uint32_t>> sorted(leaves);
  for (std::uint32_t leaf = 0; leaf < leaves; ++leaf) sorted[leaf] = {std::max(counts[leaf], 1U), leaf};
  std::ranges::sort(sorted);

  std::vector<std::uint64_t> fork_weights(leaves - 1);
  std::vector<std::uint32_t> parents(2 * leaves - 1);
  std::size_t next_leaf = 0;
  std::size_t next_fork = 0;
  for (std::uint32_t inner = 0; inner + 1 < leaves; ++inner) {
    for (int child = 0; child < 2; ++child) {
      if (next_leaf < leaves && (next_fork == inner || sorted[next_leaf].first <= fork_weights[next_fork])) {
        fork_weights[inner] += sorted[next_leaf].first;
        parents[sorted[next_leaf++].second] = inner;
      } else {
        fork_weights[inner] += fork_weights[next_fork];
        parents[leaves + next_fork++] = inner;
      }
    }
  }
  std::vector<std::uint32_t> depths(parents.size());
  for (std::size_t node = parents.size() - 1; node-- > 0;) depths[node] = depths[leaves + parents[node]] + 1;
  depths.resize(leaves);
  return depths;
}

}  // namespace

HuffmanTree::HuffmanTree(std::span<const std::uint32_t> counts) : codes_(2 * counts.size()), first_inner_{0} {
  if (counts.empty()) return;
  const std::vector<std::uint32_t> depths = leaf_depths(counts);
  std::vector<std::uint32_t> leaves_at(std::ranges::max(depths) + 1);
  for (const std::uint32_t depth : depths) ++leaves_at[depth];

  std::vector<std::uint32_t> next_place;
  std::uint32_t level_size = 1;
  for (const std::uint32_t leaves : leaves_at) {
    const std::uint32_t inner_nodes = level_size - leaves;
    next_place.push_back(inner_nodes);
    first_inner_.push_back(first_inner_.back() + inner_nodes);
    level_size = 2 * inner_nodes;
  }
  for (std::size_t leaf = 0; leaf < counts.size(); ++leaf) {
    codes_[2 * leaf] = depths[leaf];
    codes_[2 * leaf + 1] = next_place[depths[leaf]]++;
  }
}

}  // namespace amble
