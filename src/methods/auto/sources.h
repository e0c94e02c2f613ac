#pragma once

#include <optional>
#include <vector>

#include "graph/components.h"
#include "spectral/content.h"
#include "spectral/transitions.h"

namespace amble {

/// A network as the matrices that the profile measures and the parts are made from. It borrows the graph.
struct Sources {
  Sources(const Graph& network, const Control& control);

  /// The most that making the sources and then their profile holds.
  static std::uint64_t bytes(const Graph& graph);

  /// From 0 to 1: how much a node should count in what is measured or fitted for the whole network. A small
  /// component needs little room in the vectors, and a crowd of them must not set the terms for the rest.
  double say_of(std::size_t node) const;

  /// A hash of the node's id. What is drawn by it stays the same when the network is reordered or grows, and
  /// so the vectors change little.
  std::uint64_t key_of(std::size_t node) const;

  NodeIndex component_size(std::size_t node) const { return components.sizes[components.of_node[node]]; }

  const Graph& graph;
  Transitions transitions;
  ConnectedComponents components;
  /// Empty if all nodes are of one kind.
  Array<TypeIndex> kinds;
  /// Without their boilerplate.
  std::optional<Content> words;
  std::optional<Content> features;
};

}  // namespace amble
