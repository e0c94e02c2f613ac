#pragma once

#include "amble/graph.h"
#include "sampling/walker.h"
#include "sampling/weighted_lists.h"

namespace amble {

/// Each node's neighbours in groups, by the relation of the arc or by the type of the neighbour.
class GroupedNeighbours {
 public:
  enum class By : std::uint8_t { kRelation, kType };
  using Key = std::uint16_t;
  struct Step {
    Key key;
    WeightedLists::Pick picked;
  };

  GroupedNeighbours(const Graph& graph, By by);
  /// The most that one holds while it is built, besides its WeightedLists.
  static std::uint64_t bytes(const Graph& graph);
  GroupedNeighbours(const GroupedNeighbours&) = delete;
  GroupedNeighbours& operator=(const GroupedNeighbours&) = delete;

  /// The keys of a node's groups, in rising order.
  std::span<const Key> keys(NodeIndex node) const {
    return {keys_.data() + first_group_[node], keys_.data() + first_group_[node + 1]};
  }

  /// One of the node's groups, each as likely as another, then a neighbour in it by weight. The node must
  /// have a neighbour.
  Step pick_any(NodeIndex node, Random& random) const {
    const std::uint64_t group = first_group_[node] + random.below(keys(node).size());
    return {keys_[group], lists_.pick(group, random)};
  }
  /// A neighbour in the group with this key, by weight, if the node has such a group.
  std::optional<WeightedLists::Pick> pick(NodeIndex node, Key key, Random& random) const;
  NodeIndex resolve(WeightedLists::Pick picked) const {
    const NodeIndex node = lists_.resolve(picked);
    __builtin_prefetch(&first_group_[node]);
    return node;
  }

  /// Each of the graph's arcs' weight as a share of its group: in proportion to the chances of pick_any.
  static Array<float> balanced_weights(const Graph& graph);

 private:
  Array<std::uint64_t> first_group_;
  Array<Key> keys_;
  Array<std::uint64_t> offsets_;
  Array<NodeIndex> neighbours_;
  WeightedLists lists_;
};

/// RHGAN's rule: a step picks one of the node's relations, then a neighbour in it.
class RelationWalker : public Walker {
 public:
  explicit RelationWalker(const Graph& graph) : groups_(graph, GroupedNeighbours::By::kRelation) {}
  void complete(WalkBatch& batch) const override;

 private:
  GroupedNeighbours groups_;
};

}  // namespace amble
