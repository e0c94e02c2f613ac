#pragma once

#include <span>
#include <vector>

#include "amble/control.h"
#include "amble/graph.h"
#include "amble/matrix.h"
#include "base/random.h"

namespace amble {

/// GraphGAN's score e_a . e_b + bias_b, over a table whose column `dimensions` is the bias.
float biased_score(const Matrix& table, std::size_t dimensions, NodeIndex from, NodeIndex to);

/// GraphGAN's generator. From a root it walks outwards, choosing among a node's parent and children by the
/// softmax of their scores, and stops at the node from which it would first step back to the parent. It
/// borrows its arguments, and is safe to share between threads while the table does not change.
class GraphSoftmax {
 public:
  enum class Reach : std::uint8_t {
    /// As published: children are those in the root's breadth-first tree, which is stored.
    kTree,
    /// Children are all neighbours one step further from the root, down to two steps from it. A node with
    /// more than
    /// kMostChoices neighbours offers that many, drawn at random.
    kLocal,
  };
  static constexpr std::size_t kMostChoices = 16;

  GraphSoftmax(const Graph& graph, const Matrix& table, std::size_t dimensions, Reach reach,
               const Control& control);

  /// A node that some of a root's walks reach by the same path.
  struct Visit {
    NodeIndex node;
    NodeIndex root;
    /// The index of the visit before; kNoVisit at a root.
    std::uint32_t parent;
    std::uint32_t walks;
    /// How many of them end here, with the node as their sample. A walk may also find no sample.
    std::uint32_t stops;
  };
  static constexpr std::uint32_t kNoVisit = ~0U;

  /// Adds visits to a root, from which this many walks are to start.
  void start(NodeIndex root, std::size_t walks, std::vector<Visit>& visits) const;
  /// Follows the walks to their ends, adding each visit after its parent. The walks of one visit share its
  /// softmax. With `beyond_neighbours` none stops one step from its root.
  void walk(std::vector<Visit>& visits, bool beyond_neighbours, Random& random) const;

 private:
  void list_children(const Visit& visit, Random& random, std::vector<NodeIndex>& children) const;
  std::size_t keep_outward(const Visit& visit, std::span<NodeIndex> children) const;
  void choose(const Visit& visit, std::span<const NodeIndex> children, Random& random,
              std::vector<std::uint32_t>& counts) const;
  void step(std::vector<Visit>& visits, std::size_t begin, bool may_stop, Random& random) const;

  const Graph& graph_;
  const Matrix& table_;
  std::size_t dimensions_;
  /// For each root, every node's parent in its tree; empty for Reach::kLocal.
  Array<NodeIndex> parents_;
};

}  // namespace amble
