#pragma once

#include "train/training.h"

namespace amble {

/// Throws InputError, with the remedies, if the run would not fit in memory. All ranks call it.
void require_training_memory(const Graph& graph, const Choice& choice, const Job& job,
                             const TrainFiles& files, Destination destination, Collective* ranks);

}  // namespace amble
