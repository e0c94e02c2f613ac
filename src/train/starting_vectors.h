#pragma once

#include <absl/functional/function_ref.h>

#include <string>

#include "amble/train.h"

#include "linalg/alignment.h"
#include "methods/method.h"

namespace amble {

bool has_start(const TrainFiles& files);
/// What a message calls the starting vectors.
std::string start_name(const TrainFiles& files);

/// The same two for the vectors to align with.
bool has_earlier(const TrainFiles& files);
std::string earlier_name(const TrainFiles& files);

/// Reads those as the targets of an alignment. Throws InputError if too few of them are the graph's nodes.
Alignment read_earlier_vectors(const Graph& graph, const TrainFiles& files, const Control& control);

/// Reads the starting vectors straight into the tables that they start, so that a rank holds no other rank's
/// columns. `tables_for` is called once, with their dimensions, and says which those tables are.
StartingVectors read_starting_vectors(const Graph& graph, const TrainFiles& files,
                                      absl::FunctionRef<std::vector<VectorPart>(std::size_t)> tables_for,
                                      const Control& control);

}  // namespace amble
