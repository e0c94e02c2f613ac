#include "sampling/edge_sampler.h"

#include <algorithm>

namespace amble {

Array<float> strengths(const Graph& graph, ArcEnd end) {
  const double heaviest = graph.weights.empty() ? 1 : std::ranges::max(graph.weights);
  std::vector<double> totals(graph.node_count());
  const bool by_source = end == ArcEnd::kSource || !graph.directed;
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
      totals[by_source ? node : graph.targets[arc]] += graph.weight(arc) / heaviest;
    }
  }
  return {totals.begin(), totals.end()};
}

}  // namespace amble
