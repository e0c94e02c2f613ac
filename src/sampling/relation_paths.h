#pragma once

#include <span>
#include <vector>

#include "sampling/grouped_neighbours.h"

namespace amble {

/// Makes a negative sample by replacing one relation of a path. For any one path, the position and the new
/// relation are uniform over the draws. One draw can be applied to many paths, whose common prefixes then
/// mostly stay common, and share their matrix products.
struct Corruption {
  /// The position, as a fraction of the length, times 2^32.
  std::uint32_t place;
  RelationIndex first_choice;
  RelationIndex second_choice;

  /// The wrong path's relation at this step.
  RelationIndex relation(std::span<const RelationIndex> path, std::size_t step) const {
    const RelationIndex other = path[step] == first_choice ? second_choice : first_choice;
    return step == (place * std::uint64_t{path.size()} >> 32U) ? other : path[step];
  }
};

/// Walks of at most `longest` steps each.
struct RelationWalks {
  std::size_t size() const { return steps.size(); }
  std::span<const RelationIndex> relations_of(std::size_t walk) const {
    return {relations.data() + walk * longest, steps[walk]};
  }
  NodeIndex reached(std::size_t walk, std::size_t steps_taken) const {
    return nodes[steps_taken * size() + walk];
  }

  std::size_t longest = 0;
  std::vector<std::uint32_t> steps;
  std::vector<RelationIndex> relations;
  std::vector<NodeIndex> nodes;
};

/// RHGAN's samples. It borrows its graph, and is safe to share between threads.
class RelationPaths {
 public:
  explicit RelationPaths(const Graph& graph);

  std::size_t relation_count() const { return target_offsets_.size() - 1; }

  /// Makes `each` walks from one root after another. A walk ends early at a node with no way on.
  void draw(std::span<const NodeIndex> roots, std::size_t each, std::size_t longest, Random& random,
            RelationWalks& walks) const;
  /// There must be two relations or more.
  Corruption draw_corruption(Random& random) const;
  /// The nodes at which the relation's arcs end, each once.
  std::span<const NodeIndex> targets(RelationIndex relation) const {
    return {target_nodes_.data() + target_offsets_[relation],
            target_nodes_.data() + target_offsets_[relation + 1]};
  }

 private:
  GroupedNeighbours groups_;
  Array<std::uint64_t> target_offsets_;
  Array<NodeIndex> target_nodes_;
};

}  // namespace amble
