#pragma once

#include <span>
#include <vector>

#include "model/surroundings.h"

namespace amble {

/// The chances that a random walk from one node is at another after two and after three steps. The work is
/// bounded: a hub passes on to some of its neighbours only. Each thread needs its own.
class ShortWalks {
 public:
  struct Chances {
    float two = 0;
    float three = 0;
  };

  explicit ShortWalks(const Surroundings& around) : around_(around), chances_(around.graph().node_count()) {}

  /// Walks as if there were no link from `start` to `hidden`, which may be kNoNode.
  void walk(NodeIndex start, NodeIndex hidden);

  std::span<const NodeIndex> reached() const { return reached_; }
  Chances at(NodeIndex node) const { return chances_[node]; }

 private:
  void spread(NodeIndex from, float chance, float Chances::*step);

  const Surroundings& around_;
  std::vector<Chances> chances_;
  std::vector<NodeIndex> reached_;
};

}  // namespace amble
