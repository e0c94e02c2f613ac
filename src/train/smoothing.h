#pragma once

#include <span>

#include "amble/control.h"
#include "amble/graph.h"
#include "amble/matrix.h"

namespace amble {

/// c(X) + c(P^steps X) for a padded table X, where P steps along arcs in proportion to `arc_weights` (empty:
/// all alike), and c centres each node type and scales it to a mean squared length of 1. A row of zeros
/// counts as unknown: it takes no part in c, and stays zero unless its neighbours place it.
Matrix smoothed(const Graph& graph, std::span<const float> arc_weights, const Matrix& table,
                std::size_t steps, const Control& control);

}  // namespace amble
