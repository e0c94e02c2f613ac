#pragma once

#include <span>
#include <vector>

#include "amble/control.h"
#include "amble/graph.h"
#include "base/random.h"
#include "sampling/weighted_lists.h"

namespace amble {

/// Walks that advance in step, so that their cache misses overlap. Each has its own random stream.
struct WalkBatch {
  std::size_t length = 0;
  std::vector<NodeIndex> nodes;
  std::vector<std::uint32_t> sizes;
  std::vector<Random> randoms;

  std::size_t size() const { return sizes.size(); }
  std::span<const NodeIndex> operator[](std::size_t walk) const {
    return {nodes.data() + walk * length, sizes[walk]};
  }
  /// Extends every walk with `next(walk, step, current)` until it is full or that returns kNoNode.
  template <class Next>
  void extend(const Next& next) {
    const std::size_t walks = size();
    for (std::uint32_t step = 1; step < length; ++step) {
      for (std::size_t walk = 0; walk < walks; ++walk) {
        if (sizes[walk] != step) continue;
        NodeIndex* place = &nodes[walk * length + step];
        *place = next(walk, step, place[-1]);
        // A branch rather than arithmetic, so that the next step need not wait for this one's load.
        if (*place != kNoNode) [[likely]] {
          sizes[walk] = step + 1;
        }
      }
    }
  }
};

/// A rule for the next step. It borrows its graph, and is safe to share between threads.
class Walker {
 public:
  virtual ~Walker() = default;
  /// Completes walks of one node each. A walk ends early at a node with no way on.
  virtual void complete(WalkBatch& batch) const = 0;
};

/// DeepWalk's rule: each step follows a link, by its weight.
class PlainWalker : public Walker {
 public:
  explicit PlainWalker(const Graph& graph) : neighbours_(graph.offsets, graph.targets, graph.weights) {}
  void complete(WalkBatch& batch) const override;

 private:
  WeightedLists neighbours_;
};

/// The walks of a run, numbered: pass after pass, each starting once at every node, in a new random order.
/// A walk depends only on the stream and its number.
struct WalkPlan {
  const Walker& walker;
  NodeIndex node_count;
  std::uint64_t passes;
  std::size_t length;
  Random random;

  std::uint64_t size() const { return passes * node_count; }
  WalkBatch make(std::uint64_t begin, std::uint64_t end) const;
};

/// How often the first pass visits each node.
Array<std::uint32_t> count_visits(const WalkPlan& plan, const Control& control);

}  // namespace amble
