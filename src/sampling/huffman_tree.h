#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "amble/array.h"

namespace amble {

/// A Huffman tree in canonical form: on each level the forks come first and the leaves after them, so a
/// leaf's whole path follows from its depth and place by shifts, with no pointers to chase.
class HuffmanTree {
 public:
  /// A count of 0 is taken as 1.
  explicit HuffmanTree(std::span<const std::uint32_t> counts);

  /// Forks are numbered from the root down, level by level.
  std::size_t fork_count() const { return first_fork_.back(); }
  /// How many forks lie above this depth.
  std::size_t forks_above(std::size_t depth) const {
    return depth < first_fork_.size() ? first_fork_[depth] : fork_count();
  }

  /// Calls `visit(fork, turns_right)` from the root down to the leaf.
  template <class Visit>
  void follow(std::uint32_t leaf, const Visit& visit) const {
    const std::uint32_t depth = codes_[2 * std::size_t{leaf}];
    const std::uint64_t place = codes_[2 * std::size_t{leaf} + 1];
    for (std::uint32_t level = 0; level < depth; ++level) {
      const std::uint64_t below = place >> (depth - level - 1);
      visit(first_fork_[level] + static_cast<std::uint32_t>(below >> 1U), (below & 1U) != 0);
    }
  }

  /// Each leaf's depth, then its place on that level: all that defines the tree.
  const Array<std::uint32_t>& codes() const { return codes_; }

 private:
  Array<std::uint32_t> codes_;
  std::vector<std::uint32_t> first_fork_;
};

}  // namespace amble
