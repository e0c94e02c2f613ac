#pragma once

#include <algorithm>
#include <vector>

#include "amble/graph.h"

namespace amble {

/// An entry of an adjacency list: the node at the far end of a link, and its weight.
struct Edge {
  NodeIndex node = kNoNode;
  float weight = 1;
};

/// A graph's adjacency lists with direction ignored: outgoing arcs, then incoming ones. The graph must
/// outlive it.
class UndirectedView {
 public:
  explicit UndirectedView(const Graph& graph);

  const Graph& graph() const { return graph_; }
  std::size_t degree(NodeIndex node) const {
    return graph_.degree(node) + (in_offsets_.empty() ? 0 : in_offsets_[node + 1] - in_offsets_[node]);
  }

  /// Calls visit(Edge) for each link of the node or, if it has more than `most`, for so many evenly spaced.
  template <class Visit>
  void for_sampled_edges(NodeIndex node, std::size_t most, Visit visit) const {
    const std::size_t all = degree(node);
    const std::size_t out = graph_.degree(node);
    for (std::size_t taken = 0; taken < std::min(all, most); ++taken) {
      const std::size_t index = all <= most ? taken : taken * all / most;
      const ArcIndex arc = graph_.offsets[node] + index;
      visit(index < out ? Edge{graph_.targets[arc], graph_.weight(arc)}
                        : in_edges_[in_offsets_[node] + index - out]);
    }
  }

 private:
  const Graph& graph_;
  /// The incoming arcs; empty unless the graph is directed.
  std::vector<ArcIndex> in_offsets_;
  std::vector<Edge> in_edges_;
};

}  // namespace amble
