#pragma once

#include "algebra/coarse_matrix.h"
#include "amble/control.h"
#include "amble/graph.h"

namespace amble {

/// Keeps of each column what varies slowly along the links: a polynomial of this degree in the normalised
/// adjacency, applied to the rows with the root of their node's degree as their length. It takes a second
/// such matrix meanwhile.
void low_pass(const Graph& graph, int steps, CoarseMatrix& matrix, const Control& control);

}  // namespace amble
