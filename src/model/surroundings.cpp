#include "model/surroundings.h"

#include <numeric>

namespace amble {

Surroundings::Surroundings(const Graph& graph) : graph_(graph) {
  if (!graph.directed) return;
  in_offsets_.resize(graph.node_count() + std::size_t{2});
  for (const NodeIndex target : graph.targets) ++in_offsets_[target + std::size_t{2}];
  std::inclusive_scan(in_offsets_.begin(), in_offsets_.end(), in_offsets_.begin());
  in_ties_.resize(graph.arc_count());
  // Filling moves each node's start, which is kept one place late, to its end: the next node's start.
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
      in_ties_[in_offsets_[graph.targets[arc] + std::size_t{1}]++] = {node, graph.weight(arc)};
    }
  }
}

}  // namespace amble
