#pragma once

#include <array>

#include "sampling/walker.h"

namespace amble {

/// node2vec's rule. After a step from `previous`, a link's weight is divided by p if it leads back, kept if
/// it leads to a node that `previous` links to, and otherwise divided by q.
///
/// Steps are drawn by rejection, so memory is linear in the links: 16 bytes a node, and 8 an arc of a long
/// list. When p and q are so extreme that several draws fail, the step is worked out exactly from the shorter
/// neighbour list.
class BiasedWalker : public Walker {
 public:
  BiasedWalker(const Graph& graph, double p, double q);
  void complete(WalkBatch& batch) const override;

 private:
  struct NodeFacts {
    double total;
    /// Of the heaviest neighbour, over all the arcs to it.
    float heaviest_share;
    std::uint32_t first_bucket;
  };
  struct Trial;
  /// Some of one node's neighbours, and then kNoNode. If it is full, there may be more.
  struct alignas(32) Bucket : std::array<NodeIndex, 8> {};

  void index_node(NodeIndex node);
  std::size_t bucket_of(NodeIndex from, NodeIndex to) const;
  bool holds(const Bucket& bucket, NodeIndex from, NodeIndex to) const;
  bool linked(NodeIndex from, NodeIndex to) const;
  double weight_between(NodeIndex from, NodeIndex to) const;
  void propose(Trial& trial) const;
  void look_up(Trial& trial) const;
  bool accepts(const Trial& trial) const;
  void conclude(Trial& trial) const;
  NodeIndex exact_step(NodeIndex previous, NodeIndex current, Random& random) const;
  NodeIndex step_away(NodeIndex previous, NodeIndex current, double total, Random& random) const;

  const Graph& graph_;
  WeightedLists neighbours_;
  double back_;
  double away_;
  /// The largest factor of a step that does not lead back.
  double ceiling_;
  /// Whether every way back is there, and weighs as much as any other arc.
  bool simple_;
  /// A hash table of each long list of neighbours, which answers from one cache line.
  Array<Bucket> buckets_;
  Array<NodeFacts> nodes_;
};

}  // namespace amble
