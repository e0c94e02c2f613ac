#pragma once

#include "train/run.h"

namespace amble {

/// The table of LINE's first order, as a part of another method, trained on this many links.
Matrix& train_first_order(Run& run, std::size_t dimensions, std::int64_t edge_samples);

/// What LINE's tuned preset draws for each order.
std::int64_t usual_edge_samples(const Graph& graph);

}  // namespace amble
