#pragma once

#include <array>

#include "sampling/walker.h"

namespace amble {

/// node2vec's rule. After a step from `previous`, a link's weight is multiplied by a bias: 1 / p if it leads
/// back, 1 if it leads to a node that `previous` links to, and otherwise 1 / q.
///
/// Steps are drawn by rejection sampling: a neighbour is proposed by weight, with a height that is uniform
/// below the envelope max(1, 1 / q), and is accepted if the height is below its bias. What 1 / p has above
/// the envelope is drawn separately, as an outlier. Memory is linear in the links: 16 bytes a node, and 8 an
/// arc of a long list. When p and q are so extreme that several draws fail, the step is worked out exactly
/// from the shorter list.
class BiasedWalker : public Walker {
 public:
  BiasedWalker(const Graph& graph, double p, double q);
  void complete(WalkBatch& batch) const override;

 private:
  struct NodeStats {
    double total;
    /// The heaviest neighbour's share of the total weight, over all the arcs to it.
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
  /// 1 / p and 1 / q.
  double return_bias_;
  double in_out_bias_;
  /// max(1, 1 / q): the largest bias of a step that does not lead back.
  double envelope_;
  /// Whether every arc has its reverse, and all weigh the same.
  bool simple_;
  /// A hash table of each long list of neighbours, which answers from one cache line.
  Array<Bucket> buckets_;
  Array<NodeStats> nodes_;
};

}  // namespace amble
