#pragma once

#include <span>
#include <vector>

#include "model/undirected_view.h"

namespace amble {

/// The probabilities that a random walk from one node is at another after two and after three steps: rows of
/// P^2 and P^3, with P = D^-1 A. A beam search bounds the work, and a hub passes its probability on to a
/// sample of its neighbours only. Each thread needs its own.
class ShortWalks {
 public:
  struct Probabilities {
    float two = 0;
    float three = 0;
  };

  explicit ShortWalks(const UndirectedView& adjacency)
      : adjacency_(adjacency), probabilities_(adjacency.graph().node_count()) {}

  /// Walks as if there were no link from `start` to `hidden`, which may be kNoNode.
  void walk(NodeIndex start, NodeIndex held_out);

  std::span<const NodeIndex> reached() const { return reached_; }
  Probabilities at(NodeIndex node) const { return probabilities_[node]; }

 private:
  void spread(NodeIndex from, float probability, float Probabilities::*step);

  const UndirectedView& adjacency_;
  std::vector<Probabilities> probabilities_;
  std::vector<NodeIndex> reached_;
};

}  // namespace amble
