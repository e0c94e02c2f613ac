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

/// GraphGAN's generator. From a root it walks outwards, choosing among the way back and the ways on by the
/// softmax of their scores, and stops at the node from which it would first step back. It borrows its
/// arguments, and is safe to share between threads while the table stands still.
class GraphSoftmax {
 public:
  enum class Reach : std::uint8_t {
    /// As published: the ways on are a node's children in the root's breadth-first tree, which is stored.
    kTree,
    /// The ways on lead to any node one step further from the root, and end two steps from it. A node with
    /// more than kMostChoices neighbours offers that many, drawn at random.
    kLocal,
  };
  static constexpr std::size_t kMostChoices = 16;

  GraphSoftmax(const Graph& graph, const Matrix& table, std::size_t dimensions, Reach reach,
               const Control& control);

  /// Writes the path from the root to the sample. With `beyond_neighbours` it never stops one step from the
  /// root. The path is empty if it found no sample.
  void draw(NodeIndex root, bool beyond_neighbours, Random& random, std::vector<NodeIndex>& path) const;

 private:
  void list_ways_on(std::span<const NodeIndex> path, Random& random, std::vector<NodeIndex>& ways) const;
  NodeIndex choose(NodeIndex from, std::span<const NodeIndex> ways, Random& random) const;

  const Graph& graph_;
  const Matrix& table_;
  std::size_t dimensions_;
  /// For each root, every node's parent in its tree; empty for Reach::kLocal.
  Array<NodeIndex> parents_;
};

}  // namespace amble
