#pragma once

#include "train/run.h"

/// `auto` under the task "links".
namespace amble {

TrainOptions link_learning_defaults(const Graph& graph);

/// The most that learn_links() holds, where making its starting vectors holds `starting`.
std::uint64_t link_learning_bytes(const Graph& graph, const TrainOptions& options, std::uint64_t starting);

/// Returns the run's finished table, and leaves the turns in its state. `start` makes vectors, in the run's
/// layout, of a network that lacks the hidden links.
Matrix& learn_links(Run& run, absl::FunctionRef<Matrix(const Graph&)> start);

}  // namespace amble
