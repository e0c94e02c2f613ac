#pragma once

#include "amble/control.h"
#include "amble/graph.h"

namespace amble {

/// Throws InputError, which names the rule, unless the graph keeps the rules of graph.h and its ids are
/// distinct. Graphs from amble's readers and GraphBuilder always do. train(), walk(), split(), update() and
/// save() call it; searches and scores do not, so call it before you give them a model of your own making.
void validate(const Graph& graph, const Control& control = {});

}  // namespace amble
