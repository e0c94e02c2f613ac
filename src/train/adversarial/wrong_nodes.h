#pragma once

#include <span>
#include <vector>

#include "base/numbering.h"
#include "sampling/relation_paths.h"
#include "train/adversarial/adam_table.h"

namespace amble {

/// The wrong nodes of one task's samples: a pool for each relation, drawn from the nodes at which its arcs
/// end. All the relation's samples share the pool, so each meets many wrong nodes while few rows have to
/// move.
class WrongNodes {
 public:
  /// Only so many samples add to a pool: its cost grows with its size times theirs, and larger ones gain
  /// little.
  static constexpr std::size_t kMostSamples = 20;

  /// `relations` has each sample's. With `candidates`, more nodes are drawn, from which nearest() chooses.
  void draw(const RelationPaths& paths, std::span<const RelationIndex> relations, std::size_t per_sample,
            bool candidates, Random& random);

  std::size_t pool_count() const { return pools_.size(); }
  std::uint32_t pool_of(std::size_t sample) const { return pool_of_[sample]; }
  std::span<const NodeIndex> pool(std::size_t index) const {
    return {nodes_.data() + pools_[index].first, pools_[index].size};
  }
  /// The pool's candidate whose row has the highest dot product with `fake`; kNoNode if it has none.
  NodeIndex nearest(std::size_t index, const float* fake, const AdamTable& table) const;
  /// Of all pools and candidates.
  std::size_t size() const { return nodes_.size(); }

 private:
  /// Its candidates follow it in nodes_.
  struct Pool {
    std::size_t samples = 0;
    std::size_t first = 0;
    std::size_t size = 0;
    std::size_t candidates = 0;
  };

  Numbering relations_;
  std::vector<Pool> pools_;
  std::vector<std::uint32_t> pool_of_;
  std::vector<NodeIndex> nodes_;
};

}  // namespace amble
