#pragma once

#include <span>

#include "sampling/grouped_neighbours.h"

namespace amble {

/// RHGAN's samples. It borrows its graph, and is safe to share between threads.
class RelationPaths {
 public:
  struct Path {
    /// Fewer than asked for after a dead end, and 0 if the start has no way out.
    std::size_t steps;
    NodeIndex first;
    NodeIndex last;
  };

  explicit RelationPaths(const Graph& graph);

  std::size_t relation_count() const { return target_offsets_.size() - 1; }

  /// Walks one step for each of `relations`, and writes there which relation it took.
  Path draw(NodeIndex start, std::span<RelationIndex> relations, Random& random) const;
  /// Replaces one relation by another, all choices being alike. There must be two relations or more.
  void corrupt(std::span<RelationIndex> relations, Random& random) const;
  /// One of the nodes at which the relation's arcs end, each as likely as another.
  NodeIndex draw_target(RelationIndex relation, Random& random) const {
    return targets_.draw(relation, random);
  }

 private:
  GroupedNeighbours groups_;
  Array<std::uint64_t> target_offsets_;
  Array<NodeIndex> target_nodes_;
  WeightedLists targets_;
};

}  // namespace amble
