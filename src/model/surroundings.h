#pragma once

#include <algorithm>
#include <vector>

#include "amble/graph.h"

namespace amble {

/// One end of a link, seen from the other.
struct Tie {
  NodeIndex node = kNoNode;
  float weight = 1;
};

/// Each node's links whichever way they run. The graph must outlive it.
class Surroundings {
 public:
  explicit Surroundings(const Graph& graph);

  const Graph& graph() const { return graph_; }
  std::size_t count(NodeIndex node) const {
    return graph_.degree(node) + (in_offsets_.empty() ? 0 : in_offsets_[node + 1] - in_offsets_[node]);
  }

  /// Calls visit(Tie) for each link of the node or, if it has more than `most`, for so many evenly spaced.
  template <class Visit>
  void for_some(NodeIndex node, std::size_t most, Visit visit) const {
    const std::size_t all = count(node);
    const std::size_t out = graph_.degree(node);
    for (std::size_t taken = 0; taken < std::min(all, most); ++taken) {
      const std::size_t index = all <= most ? taken : taken * all / most;
      const ArcIndex arc = graph_.offsets[node] + index;
      visit(index < out ? Tie{graph_.targets[arc], graph_.weight(arc)}
                        : in_ties_[in_offsets_[node] + index - out]);
    }
  }

 private:
  const Graph& graph_;
  /// The incoming arcs; empty unless the graph is directed.
  std::vector<ArcIndex> in_offsets_;
  std::vector<Tie> in_ties_;
};

}  // namespace amble
