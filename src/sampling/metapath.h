#pragma once

#include <span>
#include <string>
#include <vector>

#include "sampling/grouped_neighbours.h"

namespace amble {

/// A cycle of steps. After its last step a walk takes the first again.
struct Metapath {
  GroupedNeighbours::By by;
  /// The relation of each step, or the type of the node at its end.
  std::vector<GroupedNeighbours::Key> steps;
  /// By type only: the type at which the first step starts.
  TypeIndex start = 0;

  bool may_start(const Graph& graph, std::size_t step, NodeIndex node) const {
    return by == GroupedNeighbours::By::kRelation ||
           graph.type(node) == (step == 0 ? start : steps[step - 1]);
  }
  /// Whether the step may follow this arc from a node at which it may start.
  bool follows(const Graph& graph, std::size_t step, ArcIndex arc) const {
    return steps[step] ==
           (by == GroupedNeighbours::By::kRelation ? graph.relation(arc) : graph.type(graph.targets[arc]));
  }
  std::string spelling(const Graph& graph) const;
};

/// Reads node types or relations, separated by commas. A path that cannot start again where it ends goes back
/// the way it came. Throws InputError, naming the step, if no walk in the graph can follow it.
Metapath parse_metapath(const Graph& graph, const std::string& text);

/// There and back along each relation.
std::vector<Metapath> schema_metapaths(const Graph& graph);

}  // namespace amble
