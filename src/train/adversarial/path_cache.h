#pragma once

#include <array>
#include <span>

#include "amble/graph.h"
#include "amble/matrix.h"

namespace amble {

/// Caches the products e_u M_p of a frozen player, for the first few relation paths p that are asked of each
/// node u. Threads may use it at once, for different nodes.
class PathCache {
 public:
  struct Place {
    /// Null if there is no room.
    float* row;
    /// Whether the row holds the product already. If not, the caller must write it.
    bool filled;
  };

  /// Has no room if the network is large, since a row from main memory costs as much as its products.
  PathCache(std::size_t nodes, std::size_t width, std::size_t relation_count, std::size_t longest_path);

  static std::uint64_t bytes(std::size_t nodes, std::size_t width);

  Place find(NodeIndex node, std::span<const RelationIndex> relations);
  void prefetch(NodeIndex node) const {
    if (!codes_.empty()) __builtin_prefetch(&codes_[node]);
  }
  void clear();

 private:
  static constexpr std::uint32_t kPaths = 16;
  /// A node's paths, as numbers with a digit for each relation; 0 marks a free place.
  using Codes = std::array<std::uint32_t, kPaths>;

  std::uint32_t base_;
  Array<Codes> codes_;
  Matrix rows_;
};

}  // namespace amble
