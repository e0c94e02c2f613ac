#pragma once

#include "train/training.h"

namespace amble {

/// Whether vectors that could be worked out as they are written have to be held as a table.
inline bool needs_table(const TrainOptions& options, const TrainFiles& files) {
  return files.checkpoint || options.smooth > 0;
}

/// Throws InputError, with the remedies, if the run would not fit in memory. All ranks call it.
void require_training_memory(const Graph& graph, const Choice& choice, const Job& job,
                             const TrainFiles& files, Destination destination, Collective* ranks);

}  // namespace amble
