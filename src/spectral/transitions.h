#pragma once

#include <array>
#include <span>

#include "amble/control.h"
#include "amble/graph.h"
#include "linalg/sparse_matrix.h"

namespace amble {

/// The transition matrix P = D⁻¹A of a random walk, as an operator over the graph's own arrays. It adds 4
/// bytes a node, and the arcs backwards if it must ignore their direction. The graph must outlive it.
class Transitions {
 public:
  /// Follows the arcs in proportion to `weights`, which are borrowed. Empty weights are all alike.
  Transitions(const Graph& graph, std::span<const float> weights) : Transitions(graph, weights, false) {}
  /// Follows links either way, by the square roots of their weights. Weights are mostly counts with a long
  /// tail, and the heaviest links would otherwise keep the walk to themselves.
  static Transitions undirected(const Graph& graph) { return {graph, graph.weights, true}; }

  std::size_t node_count() const { return row_scales_.size(); }
  std::size_t degree(std::size_t node) const {
    std::size_t links = 0;
    for (const kernels::SparseRows& arcs : directions()) links += arcs.offsets[node + 1] - arcs.offsets[node];
    return links;
  }
  /// 1 / Σ P[node, v]²: the degree if the node's links weigh alike, and less if a few outweigh the rest.
  double effective_degree(std::size_t node) const;
  double total_weight(std::size_t node) const { return 1 / double{row_scales_[node]}; }
  /// The other end of one of the node's links, which are numbered from 0 up to its degree.
  NodeIndex neighbour(std::size_t node, std::size_t link) const;
  bool are_linked(NodeIndex first, NodeIndex second) const;
  /// About as a walk would step. The node must have links.
  NodeIndex random_neighbour(NodeIndex node, Random& random) const;

  /// Rows [begin, end) of P X, for a table X of floats or halves. A node without links gets zeros.
  void neighbour_means(std::size_t begin, std::size_t end, const float* table, kernels::Precision precision,
                       std::size_t width, float* means) const;
  /// min(degree, most)^power, for each node.
  struct DegreeFactor {
    float power;
    float most;
  };
  /// means = P rows, with each row times its node's factor.
  void neighbour_means(const Panel& rows, DegreeFactor factor, Panel& means, const Control& control) const;

  /// The factors of one step of a recurrence.
  struct Step {
    float walked = 1;
    float own = 0;
    float other = 0;
  };
  /// result = walked * L rows + own * rows + other * others. L is the lazy walk, in which a node counts as
  /// one more of its own neighbours: it stays put with the chance 1 / (degree + 1). `result` may be `others`.
  void step(const Panel& rows, Step factors, const Panel& others, Panel& result,
            const Control& control) const;

 private:
  Transitions(const Graph& graph, std::span<const float> weights, bool undirected);

  std::span<const kernels::SparseRows> directions() const { return {directions_.data(), direction_count_}; }
  /// The matrix that holds one of the node's links, and its entry there.
  std::pair<const kernels::SparseRows&, std::uint64_t> find(std::size_t node, std::size_t link) const;
  /// Calls visit(neighbour, weight) for each link of the node.
  template <class Visit>
  void for_each_link(std::size_t node, Visit visit) const;
  /// result = product * P rows + own * rows + other * others, with the first two from factors_of(degree).
  template <class FactorsOf>
  void blend(const Panel& rows, FactorsOf factors_of, float other, const Panel& others, Panel& result,
             const Control& control) const;

  SparseMatrix backwards_;
  /// One over each node's total weight.
  Slab<float> row_scales_;
  /// P is the sum of these: the arcs, and perhaps the arcs backwards.
  std::array<kernels::SparseRows, 2> directions_;
  std::size_t direction_count_ = 1;
};

}  // namespace amble
