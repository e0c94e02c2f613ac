#pragma once

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "amble/search.h"
#include "predict/link_lists.h"

namespace amble {

/// A link of the node that asks.
struct Step {
  NodeIndex node = kNoNode;
  Channel channel = 0;
  float strength = 1;
};

/// Four sums that one pass adds up side by side.
struct alignas(16) Sums : std::array<float, 4> {};

/// Sums for a few of all nodes, which are cleared in time proportional to those few.
class SparseSums {
 public:
  explicit SparseSums(NodeIndex nodes) : sums_(nodes), tags_(nodes), reached_(nodes + std::size_t{1}) {}

  const Sums& operator[](NodeIndex node) const { return sums_[node]; }
  std::span<const NodeIndex> reached() const { return {reached_.data(), count_}; }
  Sums& reach(NodeIndex node) {
    if (std::exchange(tags_[node], 1) == 0) reached_[count_++] = node;
    return sums_[node];
  }
  /// About what the spreading since clear() has cost, in arcs.
  std::size_t work() const { return followed_ + 4 * count_; }
  void clear();
  /// Adds `weights` times each arc's strength at its target, for every `stride`th arc.
  void spread(const LinkLists& links, ArcRange arcs, std::size_t stride, Sums weights, std::uint16_t tag = 1);
  /// Those of the last four calls of spread() to reach the node, 16 bits each; 0 if there was none.
  std::uint64_t tags(NodeIndex node) const { return tags_[node]; }

 private:
  Array<Sums> sums_;
  Array<std::uint64_t> tags_;
  Array<NodeIndex> reached_;
  std::size_t count_ = 0;
  std::size_t followed_ = 0;
};

/// The linear graph filter r D^-a Rᵀ D^-b R of collaborative filtering (Shen et al., 2021), for one row r.
///
/// Two steps lead from the source to its peers: the nodes that link to the same nodes in the same way. The
/// best peers then vote for their own targets in the asked channel. Hubs are sampled and only so many peers
/// vote, so the cost does not grow with the network. Each thread needs its own.
class GraphFilter {
 public:
  explicit GraphFilter(const LinkLists& links);

  /// `source` is kNoNode for a basket.
  void find_peers(NodeIndex source, std::span<const Step> steps, Channel asked);
  /// Counts the votes for all nodes at once, which is quicker than votes_for() for more than a few.
  void count_votes();

  /// Walks of two steps: back along the first step's channel, after a first step by the asked channel and by
  /// another; then the same for going on. Those that go back add up to a peer's likeness.
  const SparseSums& two_steps() const { return two_steps_; }
  /// Empty before count_votes().
  const SparseSums& votes() const { return votes_; }
  /// The share of the peers that link to the node, by four weightings of the peers.
  Sums votes_for(NodeIndex target) const;

  /// How like the target is to the most like of the source's neighbours: the cosine of their sets of peers,
  /// where each peer counts for the four rarest neighbours that it shares.
  float closeness(NodeIndex target, float popularity);

  std::size_t work() const { return two_steps_.work() + votes_.work(); }

  /// For each of the steps, its share of the walks and votes that reach the node.
  std::vector<float> contributions(std::span<const Step> steps, NodeIndex target) const;

 private:
  struct Witness {
    using Tags = std::array<std::uint16_t, 4>;
    Tags tags;
    float weight;
  };

  void take_two_steps(std::span<const Step> steps);
  float likeness(NodeIndex node) const;
  void weigh_peers();
  void for_each_voter(NodeIndex target, const auto& visit) const;

  const LinkLists& links_;
  NodeIndex source_ = kNoNode;
  Channel asked_ = 0;
  /// By the tag that a step leaves on its peers: the step's weight in closeness(), and a sum for it.
  std::vector<float> step_weights_;
  std::vector<Sums> shared_;
  /// Room for the nodes that link to a target, or for a sample of a hub's.
  std::array<Witness, 256> witnesses_ = {};
  SparseSums two_steps_;
  SparseSums votes_;
  bool counted_ = false;
  /// In order of their nodes.
  std::vector<Neighbour> peers_;
  std::vector<Sums> peer_weights_;
  /// For each node, 1 + its place among the peers, or 0.
  Array<std::uint16_t> places_;
};

}  // namespace amble
