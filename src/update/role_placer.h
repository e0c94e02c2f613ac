#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>

#include "amble/control.h"
#include "amble/graph.h"
#include "amble/matrix.h"

namespace amble {

/// Infers a node's vector in a model of structural roles: the mean vector of the old nodes whose role
/// statistics are nearest to its own. A hub's neighbours are seldom hubs, so their vectors would mislead.
class RolePlacer {
 public:
  /// `table` has vectors for the nodes `placed`. `asked` are those that place() will get. For use inside
  /// with_threads().
  RolePlacer(const Graph& graph, const Matrix& table, std::span<const NodeIndex> placed,
             std::span<const NodeIndex> asked, const Control& control);

  /// Returns false for a node without links. Safe from several threads.
  bool place(NodeIndex node, std::span<float> vector) const;

 private:
  Matrix places_;
  absl::flat_hash_map<NodeIndex, std::size_t> rows_;
};

}  // namespace amble
