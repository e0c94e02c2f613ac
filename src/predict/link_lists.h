#pragma once

#include <optional>
#include <span>
#include <vector>

#include "amble/graph.h"

namespace amble {

/// A relation as seen from one of its ends. Where the types of two nodes decide their relation, it tells
/// nothing more than they do, and all relations share a channel: one for each direction.
using Channel = std::uint16_t;

struct ArcRange {
  ArcIndex begin = 0;
  ArcIndex end = 0;

  std::size_t size() const { return end - begin; }
  /// The step that takes at most `most` of them.
  std::size_t stride_for(std::size_t most) const { return size() <= most ? 1 : (size() + most - 1) / most; }
};

/// Each node's links in both directions, sorted by channel and then by the node at the far end. The graph
/// must outlive it.
class LinkLists {
 public:
  /// For use inside with_threads().
  explicit LinkLists(const Graph& graph);
  LinkLists(const LinkLists&) = delete;
  LinkLists& operator=(const LinkLists&) = delete;

  const Graph& graph() const { return graph_; }

  /// Whether each relation has channels of its own.
  bool by_relation() const { return by_relation_; }
  std::size_t channel_count() const { return inverses_.size(); }
  /// `relation` is read only if by_relation().
  Channel channel_of(RelationIndex relation, bool incoming) const;
  Channel inverse(Channel channel) const { return inverses_[channel]; }
  bool is_incoming(Channel channel) const { return graph_.directed && channel % 2 == 1; }
  /// kNoRelation unless by_relation().
  RelationIndex relation_of(Channel channel) const;

  ArcRange arcs(NodeIndex node) const { return {offsets_[node], offsets_[node + 1]}; }
  ArcRange arcs(NodeIndex node, Channel channel) const;
  /// The arc to the target among those of one node and channel.
  std::optional<ArcIndex> find(ArcRange range, NodeIndex target) const;
  bool has_link(NodeIndex source, Channel channel, NodeIndex target) const {
    return find(arcs(source, channel), target).has_value();
  }
  /// By any channel.
  bool are_linked(NodeIndex one, NodeIndex other) const;
  std::span<const NodeIndex> targets() const { return targets_; }
  /// Empty if all are 1.
  std::span<const float> strengths() const { return strengths_; }
  NodeIndex source(ArcIndex arc) const;
  NodeIndex target(ArcIndex arc) const { return targets_[arc]; }
  Channel channel(ArcIndex arc) const { return channels_.empty() ? Channel{0} : channels_[arc]; }
  /// The arc's weight, on a scale where 1 is usual.
  float strength(ArcIndex arc) const { return strengths_.empty() ? 1.0F : strengths_[arc]; }

  /// The sum of the strengths of a node's links, and its power of -1/4.
  float volume(NodeIndex node) const { return volumes_[node]; }
  float damping(NodeIndex node) const { return dampings_[node]; }

 private:
  void sort_by_channel();
  void weigh();

  const Graph& graph_;
  bool by_relation_;
  std::vector<Channel> inverses_;
  /// The graph's own arrays if there is one channel, and otherwise the two below.
  std::span<const ArcIndex> offsets_;
  std::span<const NodeIndex> targets_;
  Array<ArcIndex> own_offsets_;
  Array<NodeIndex> own_targets_;
  Array<Channel> channels_;
  Array<float> strengths_;
  Array<float> volumes_;
  Array<float> dampings_;
};

}  // namespace amble
