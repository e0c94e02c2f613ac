#pragma once

#include <algorithm>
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

  struct Path {
    std::uint32_t length;
    std::uint32_t place;
  };
  /// From the root down to the leaf.
  Path path(std::uint32_t leaf) const {
    return {codes_[2 * std::size_t{leaf}], codes_[2 * std::size_t{leaf} + 1]};
  }

  /// Twice the fork's number, plus 1 for a turn to the right.
  using Turn = std::uint64_t;
  Turn turn(Path path, std::uint32_t level) const {
    return 2 * Turn{first_fork_[level]} + (std::uint64_t{path.place} >> (path.length - level - 1));
  }

  /// For the turns on the top `levels`: adds each one's weight to those of the turns that lead to it.
  template <class Weight>
  void add_up(std::size_t levels, Weight* by_turn) const {
    for (std::size_t level = std::min(levels, first_fork_.size() - 1); level-- > 1;) {
      Weight* leading = by_turn + 2 * std::size_t{first_fork_[level - 1]};
      for (std::size_t fork = first_fork_[level]; fork < first_fork_[level + 1]; ++fork) {
        *leading++ += by_turn[2 * fork] + by_turn[2 * fork + 1];
      }
    }
  }

  /// Each leaf's depth, then its place on that level: all that defines the tree.
  const Array<std::uint32_t>& codes() const { return codes_; }

 private:
  Array<std::uint32_t> codes_;
  std::vector<std::uint32_t> first_fork_;
};

}  // namespace amble
