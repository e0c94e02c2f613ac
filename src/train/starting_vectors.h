#pragma once

#include <absl/functional/function_ref.h>

#include <string>

#include "methods/method.h"

namespace amble {

/// Reads the vectors of --init straight into the tables that they start, so that a rank holds no other rank's
/// columns. `tables_for` is called once, with the file's dimensions, and says which those tables are.
StartingVectors read_starting_vectors(const Graph& graph, const std::string& path,
                                      absl::FunctionRef<std::vector<VectorPart>(std::size_t)> tables_for,
                                      const Control& control);

}  // namespace amble
