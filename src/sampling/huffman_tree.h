#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "amble/array.h"

namespace amble {

/// A Huffman tree in canonical form: on each level the inner nodes come first and the leaves after them, so a
/// leaf's whole path follows from its depth and place by shifts, with no pointers to chase.
class HuffmanTree {
 public:
  /// A count of 0 is taken as 1.
  explicit HuffmanTree(std::span<const std::uint32_t> counts);

  /// Inner nodes are numbered from the root down, level by level.
  std::size_t inner_node_count() const { return first_inner_.back(); }
  /// How many inner nodes lie above this depth.
  std::size_t inner_nodes_above(std::size_t depth) const {
    return depth < first_inner_.size() ? first_inner_[depth] : inner_node_count();
  }

  struct Path {
    std::uint32_t length;
    std::uint32_t place;
  };
  /// From the root down to the leaf.
  Path path(std::uint32_t leaf) const {
    return {codes_[2 * std::size_t{leaf}], codes_[2 * std::size_t{leaf} + 1]};
  }

  /// Twice the inner node's number, plus 1 for a turn to the right.
  using Turn = std::uint64_t;
  Turn turn(Path path, std::uint32_t level) const {
    return 2 * Turn{first_inner_[level]} + (std::uint64_t{path.place} >> (path.length - level - 1));
  }

  /// For the turns on the top `levels`: adds each one's weight to those of the turns that lead to it.
  template <class Weight>
  void add_up(std::size_t levels, Weight* by_turn) const {
    for (std::size_t level = std::min(levels, first_inner_.size() - 1); level-- > 1;) {
      Weight* leading = by_turn + 2 * std::size_t{first_inner_[level - 1]};
      for (std::size_t inner = first_inner_[level]; inner < first_inner_[level + 1]; ++inner) {
        *leading++ += by_turn[2 * inner] + by_turn[2 * inner + 1];
      }
    }
  }

  /// Each leaf's depth, then its place on that level: all that defines the tree.
  const Array<std::uint32_t>& codes() const { return codes_; }

 private:
  Array<std::uint32_t> codes_;
  std::vector<std::uint32_t> first_inner_;
};

}  // namespace amble
