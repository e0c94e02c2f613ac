#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "amble/graph.h"
#include "base/on_demand.h"

namespace amble {

class TensorReader;
class TensorWriter;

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
/// must outlive it. An arc may be read only once arcs() or source() has named its node.
class LinkLists {
 public:
  /// For use inside with_threads().
  explicit LinkLists(const Graph& graph);
  /// Those that add_to() wrote, each read when it is first needed. The graph need not have its arcs. The
  /// reader must outlive it.
  LinkLists(const Graph& graph, const TensorReader& reader);
  LinkLists(const LinkLists&) = delete;
  LinkLists& operator=(const LinkLists&) = delete;

  void add_to(TensorWriter& writer) const;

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

  ArcRange arcs(NodeIndex node) const {
    if (stored_) stored_->lists.need(node);
    return {offsets_[node], offsets_[node + 1]};
  }
  ArcRange arcs(NodeIndex node, Channel channel) const {
    return channels_.empty() ? arcs(node) : within(arcs(node), channel);
  }
  std::size_t degree(NodeIndex node) const { return offsets_[node + 1] - offsets_[node]; }
  std::size_t degree(NodeIndex node, Channel channel) const {
    return channels_.empty() ? degree(node) : arcs(node, channel).size();
  }
  /// Calls visit(channel, arcs) for each channel of which the node has links.
  void for_each_channel(NodeIndex node, const auto& visit) const {
    for (ArcRange rest = arcs(node); rest.size() > 0;) {
      const ArcRange run = channels_.empty() ? rest : within(rest, channel(rest.begin));
      visit(channel(rest.begin), run);
      rest.begin = run.end;
    }
  }
  /// The arc to the target among those of one node and channel.
  std::optional<ArcIndex> find(ArcRange range, NodeIndex target) const;
  bool has_link(NodeIndex source, Channel channel, NodeIndex target) const {
    return find(arcs(source, channel), target).has_value();
  }
  std::vector<Channel> channels_between(NodeIndex source, NodeIndex target) const;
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
  struct Entry {
    NodeIndex target;
    Channel channel;
    float weight;
  };
  struct Stored {
    Stored(std::size_t target_count, std::size_t channel_count, std::size_t strength_count, std::size_t nodes,
           std::function<void(std::size_t)> fetch)
        : targets(target_count),
          channels(channel_count),
          strengths(strength_count),
          lists(nodes, std::move(fetch)) {}

    Room<NodeIndex> targets;
    Room<Channel> channels;
    Room<float> strengths;
    OnDemand lists;
  };

  ArcRange within(ArcRange range, Channel channel) const;
  void number_channels();
  void gather_both_ways();
  void put(ArcIndex arc, Entry entry);
  void sort_by_channel();
  void weigh();
  void measure_nodes();
  bool is_valid(ArcRange list) const;

  const Graph& graph_;
  bool by_relation_ = false;
  std::vector<Channel> inverses_;
  /// Views of the graph's arrays, which serve one channel, of those below, or of what is stored.
  std::span<const ArcIndex> offsets_;
  std::span<const NodeIndex> targets_;
  std::span<const Channel> channels_;
  std::span<const float> strengths_;
  Array<ArcIndex> own_offsets_;
  Array<NodeIndex> own_targets_;
  Array<Channel> own_channels_;
  Array<float> own_strengths_;
  std::unique_ptr<Stored> stored_;
  Array<float> volumes_;
  Array<float> dampings_;
};

}  // namespace amble
