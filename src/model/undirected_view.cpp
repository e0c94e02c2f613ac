#include "model/undirected_view.h"

#include <numeric>

namespace amble {

UndirectedView::UndirectedView(const Graph& graph) : graph_(graph) {
  if (!graph.directed) return;
  in_offsets_.resize(graph.node_count() + std::size_t{2});
  for (const NodeIndex target : graph.targets) ++in_offsets_[target + std::size_t{2}];
  std::inclusive_scan(in_offsets_.begin(), in_offsets_.end(), in_offsets_.begin());
  in_edges_.resize(graph.arc_count());
  // A counting sort. Entry v + 1 begins as the start of v's list and, used as its cursor, ends as the start
  // of the next list.
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
      in_edges_[in_offsets_[graph.targets[arc] + std::size_t{1}]++] = {node, graph.weight(arc)};
    }
  }
}

}  // namespace amble
