#pragma once

#include "amble/graph.h"
#include "linalg/tall_matrix.h"

namespace amble {

/// Replaces each node's row by the mean of its neighbours' rows in each of its relations, standardised
/// relation by relation and then summed, over the root of their number. So a single link to a category counts
/// for as much as hundreds to customers.
void to_relation_means(const Graph& graph, TallMatrix& rows);

}  // namespace amble
