#pragma once

#include "amble/graph.h"
#include "sampling/weighted_lists.h"

namespace amble {

enum class ArcEnd : std::uint8_t { kSource, kTarget };

/// For each node, the total weight of the arcs of which it is this end, as a share of the heaviest arc's.
Array<float> strengths(const Graph& graph, ArcEnd end);

/// Draws arcs by their weight: a source by its total, then one of its arcs. It borrows its graph.
class EdgeSampler {
 public:
  explicit EdgeSampler(const Graph& graph)
      : sources_(strengths(graph, ArcEnd::kSource)), targets_(graph.offsets, graph.targets, graph.weights) {}

  /// Fills two spans of one size. Each loop's cache misses overlap.
  void draw(std::span<NodeIndex> sources, std::span<NodeIndex> targets, Random& random) const {
    sources_.draw(random, 0, sources);
    for (const NodeIndex source : sources) targets_.prefetch(source);
    Random lookahead = random;
    for (const NodeIndex source : sources) targets_.pick(source, lookahead);
    for (std::size_t arc = 0; arc < sources.size(); ++arc) targets[arc] = targets_.draw(sources[arc], random);
  }

 private:
  IndexSampler sources_;
  WeightedLists targets_;
};

}  // namespace amble
