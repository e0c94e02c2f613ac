#pragma once

#include <span>

#include "amble/control.h"
#include "amble/graph.h"
#include "train/row_gatherer.h"

namespace amble {

/// A table as this process holds it.
struct HeldTable {
  const Matrix& table;
  RowLayout layout;
};

/// c(X) + c(P^steps X) for the tables X side by side, where P steps along arcs in proportion to `arc_weights`
/// (empty: all alike), and c centres each node type and scales it to a mean squared length of 1. A row of
/// zeros counts as unknown: it takes no part in c, and stays zero unless its neighbours place it.
///
/// The last step is taken as the rows are read, so one step needs no second table. All ranks call it, and all
/// that the arguments refer to must outlive the result, which is to be read as the gatherer's own are.
RowSource smoothed(const Graph& graph, std::span<const float> arc_weights, std::span<const HeldTable> tables,
                   std::size_t steps, RowGatherer& gatherer, const Control& control);

}  // namespace amble
