#pragma once

#include <absl/container/flat_hash_map.h>

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "predict/link_lists.h"

namespace amble {

/// A node's type; else its side of a two-sided network; else its class, where the ends of relations keep
/// classes of nodes apart, as they do films and genres.
using Kind = std::uint32_t;

/// The near end of a link: what kind of node, by which channel.
struct LinkEnd {
  Kind kind = 0;
  Channel channel = 0;

  auto operator<=>(const LinkEnd&) const = default;
  friend auto fields_of(LinkEnd& end) { return std::tie(end.kind, end.channel); }
  template <class State>
  friend State AbslHashValue(State state, LinkEnd end) {  // NOLINT(readability-identifier-naming)
    return State::combine(std::move(state), end.kind, end.channel);
  }
};

/// Which new links would make sense, as inferred from the links that there are. `links` must outlive it.
class LinkSchema {
 public:
  explicit LinkSchema(const LinkLists& links);
  /// The one that add_to() wrote.
  LinkSchema(const LinkLists& links, const TensorReader& reader);

  /// `packed` is room for its counts, and must outlive the writer.
  void add_to(TensorWriter& writer, std::string& packed) const;

  /// Whether the node has text or features; false for kNoNode.
  bool has_content(NodeIndex node) const { return node < has_content_.size() && has_content_[node] != 0; }
  /// kind_count() for a node whose kind only links could show, and that has none.
  Kind kind(NodeIndex node) const { return kinds_.empty() ? 0 : kinds_[node]; }
  Kind kind_count() const { return kind_count_; }

  /// The channels of which this kind has links, and the kinds that have links of a channel.
  const std::vector<Channel>& channels_of(Kind kind) const { return channels_of_[kind]; }
  const std::vector<Kind>& kinds_with(Channel channel) const { return channels_[channel].kinds; }
  bool can_start(LinkEnd end) const { return ends_.contains(end); }
  /// Whether the node belongs at the channel's far end only: a genre, for "has genre".
  bool is_far_end(NodeIndex node, Channel channel) const;
  /// The log of how much more often `from` leads to this kind than chance would have it; nothing if it
  /// cannot.
  std::optional<float> affinity(LinkEnd from, Kind target) const;
  /// Whether its targets are a fixed set, as genres are: none is a source, and each has turned up twice.
  bool has_fixed_targets(Channel channel) const;
  /// Whether no node at `from` has two links, as none has two birthplaces.
  bool is_functional(LinkEnd from) const;
  /// Whether most nodes at `from` have one link to this kind, and none has two: a shop and its town.
  bool is_functional(LinkEnd from, Kind target) const;
  /// For a graph whose types decide the relations; kNoRelation if no link joins these yet.
  RelationIndex relation_between(LinkEnd from, Kind target) const;

  /// The chance that a pair that `present` links is linked by `asked` too: that a vote is returned, say.
  float overlap(Channel present, Channel asked) const;
  /// In proportion to how many more links a node at `from` will get, if it has `count` of them.
  float appetite(LinkEnd from, std::size_t count) const;
  /// Up to `most` nodes of this kind that the channel can lead to, the most linked first.
  std::vector<NodeIndex> popular(Channel channel, Kind target, std::size_t most) const;

 private:
  struct Counts {
    std::uint64_t arcs = 0;
    /// The nodes that have such an arc.
    std::uint64_t nodes = 0;
  };
  struct ChannelCounts : Counts {
    std::vector<Kind> kinds;
    bool has_single = false;
    /// Whether a node has links of both it and its inverse.
    bool chains = false;

    friend auto fields_of(ChannelCounts& own) {
      return std::tie(own.arcs, own.nodes, own.kinds, own.has_single, own.chains);
    }
  };
  struct EndCounts : Counts {
    /// The first of those nodes, in order of their links.
    std::vector<NodeIndex> ranked;

    friend auto fields_of(EndCounts& own) { return std::tie(own.arcs, own.nodes, own.ranked); }
  };
  struct PairCounts : Counts {
    NodeIndex last_node = kNoNode;
    RelationIndex relation = kNoRelation;

    friend auto fields_of(PairCounts& own) { return std::tie(own.arcs, own.nodes, own.relation); }
  };

  /// All that add_to() packs.
  static auto counts_of(auto& schema) {
    return std::tie(schema.kind_count_, schema.only_relation_, schema.channels_of_, schema.channels_,
                    schema.ends_, schema.pairs_, schema.kinds_mix_, schema.overlaps_);
  }
  bool is_valid() const;

  void find_content();
  void list_members();
  std::size_t member_count(Kind kind) const;
  NodeIndex member(Kind kind, std::size_t place) const;
  void find_kinds();
  void count_ends();
  void count_pairs();
  void count_overlaps();
  double arcs_by_chance(LinkEnd from, Kind target) const;

  const LinkLists& links_;
  /// Empty if there is one kind.
  Array<Kind> kinds_;
  Kind kind_count_ = 1;
  /// Empty, too, if there is one kind.
  std::vector<std::vector<NodeIndex>> members_;
  /// Empty if no node has any.
  Array<std::uint8_t> has_content_;
  /// That of the first link.
  RelationIndex only_relation_ = kNoRelation;
  std::vector<std::vector<Channel>> channels_of_;
  std::vector<ChannelCounts> channels_;
  absl::flat_hash_map<LinkEnd, EndCounts> ends_;
  /// Empty if relations have their own channels, or there is one kind.
  absl::flat_hash_map<std::pair<LinkEnd, Kind>, PairCounts> pairs_;
  /// Whether most kinds link to most others, so that two which do not may lack a link by chance.
  bool kinds_mix_ = false;
  absl::flat_hash_map<std::pair<Channel, Channel>, std::uint64_t> overlaps_;
};

}  // namespace amble
