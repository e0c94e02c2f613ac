#include "sampling/edge_sampler.h"

#include <algorithm>

#include "base/threads.h"

namespace amble {

Array<float> strengths(const Graph& graph, ArcEnd end) {
  const double heaviest = graph.weights.empty() ? 1 : std::ranges::max(graph.weights);
  if (end == ArcEnd::kTarget && graph.directed) {
    std::vector<double> totals(graph.node_count());
    for (ArcIndex arc = 0; arc < graph.arc_count(); ++arc)
      totals[graph.targets[arc]] += graph.weight(arc) / heaviest;
    return {totals.begin(), totals.end()};
  }
  Array<float> totals(graph.node_count());
  parallel_blocks(totals.size(), 4096, [&](std::size_t first, std::size_t last) {
    for (std::size_t node = first; node < last; ++node) {
      double total = 0;
      for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc)
        total += graph.weight(arc);
      totals[node] = static_cast<float>(total / heaviest);
    }
  });
  return totals;
}

}  // namespace amble
