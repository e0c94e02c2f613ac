#pragma once

#include "amble/graph.h"
#include "amble/matrix.h"

namespace amble {

/// For each node, the mean of its neighbours' rows in each of its relations, standardised relation by
/// relation and then summed, over the root of their number. So a single link to a category counts for as much
/// as hundreds to customers. All is multiplied by `weight`.
Matrix relation_means(const Graph& graph, const Matrix& table, float weight = 1);

/// The share of the links whose relation leads to categories: to targets with 100 of its links on average.
/// 0 unless there are several relations.
double category_share(const Graph& graph);

}  // namespace amble
