#pragma once

#include <optional>
#include <span>
#include <utility>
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
  /// Extends every walk until it is full or `pick(walk, current)` returns nothing. All walks pick before
  /// `resolve(walk, picked)` reads any of their nodes.
  template <class Picker, class Resolver>
  void extend(const Picker& pick, const Resolver& resolve) {
    std::vector<std::pair<std::size_t, WeightedLists::Pick>> going(size());
    for (std::size_t walk = 0; walk < size(); ++walk) going[walk].first = walk;
    for (std::uint32_t step = 1; step < length && !going.empty(); ++step) {
      auto kept = going.begin();
      for (const auto& entry : going) {
        const std::size_t walk = entry.first;
        if (const auto picked = pick(walk, nodes[walk * length + step - 1])) *kept++ = {walk, *picked};
      }
      going.erase(kept, going.end());
      for (const auto& [walk, picked] : going) {
        nodes[walk * length + step] = resolve(walk, picked);
        sizes[walk] = step + 1;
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

/// How often the first pass visits each node; where there are few passes, a part of it.
Array<std::uint32_t> count_visits(const WalkPlan& plan, const Control& control);

}  // namespace amble
