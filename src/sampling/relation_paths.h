#pragma once

#include <span>

#include "sampling/grouped_neighbours.h"

namespace amble {

/// RHGAN's samples. It borrows its graph, and is safe to share between threads.
class RelationPaths {
 public:
  explicit RelationPaths(const Graph& graph);

  std::size_t relation_count() const { return target_offsets_.size() - 1; }

  /// Completes walks of one node each, and writes each step's relation at the index of the node that it
  /// leaves.
  void complete(WalkBatch& walks, std::span<RelationIndex> relations) const;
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
