#pragma once

#include <array>

#include "sampling/walker.h"

namespace amble {

/// node2vec's rule. After a step from `previous`, a link's weight is multiplied by a bias: 1 / p if it leads
/// back, 1 if it leads to a node that `previous` links to, and otherwise 1 / q.
///
/// Steps are drawn by rejection sampling, from three bands. In the sure band, which is as high as the lesser
/// of 1 and 1 / q, a neighbour is proposed by weight and accepted. The tested band goes on to the greater,
/// and takes a look-up. What 1 / p has above the sure band is a band of its own. Memory is linear in the
/// links: 4 or 20 bytes a node, and 8 an arc of a long list. When p and q are so extreme that several draws
/// fail, the step is worked out exactly from the shorter list.
class BiasedWalker : public Walker {
 public:
  BiasedWalker(const Graph& graph, double p, double q);
  void complete(WalkBatch& batch) const override;

 private:
  struct Weights {
    double total;
    /// The heaviest neighbour's share of the total, over all the arcs to it.
    double heaviest_share;
  };
  struct Walk;
  class Sweeps;
  /// Some of one node's neighbours, and then kNoNode. If it is full, the node's next may have more.
  struct alignas(32) Bucket : std::array<NodeIndex, 8> {};

  void fill_buckets(NodeIndex node);
  Weights weigh(NodeIndex node) const;
  std::size_t bucket_of(NodeIndex from, NodeIndex to) const;
  std::size_t bucket_after(std::size_t bucket, NodeIndex from) const;
  bool holds(std::size_t bucket, NodeIndex from, NodeIndex to) const;
  bool linked(NodeIndex from, NodeIndex to) const;
  double weight_between(NodeIndex from, NodeIndex to) const;
  NodeIndex exact_step(NodeIndex previous, NodeIndex current, Random& random) const;
  NodeIndex step_away(NodeIndex previous, NodeIndex current, double total, Random& random) const;

  const Graph& graph_;
  WeightedLists neighbours_;
  /// 1 / p and 1 / q.
  double return_bias_;
  double in_out_bias_;
  /// Whether every arc has its reverse, and all weigh the same.
  bool simple_;
  /// A hash table of each long list of neighbours, which answers from one cache line.
  Array<Bucket> buckets_;
  Array<std::uint32_t> first_buckets_;
  /// For each node, unless the graph is simple.
  Array<Weights> weights_;
};

}  // namespace amble
