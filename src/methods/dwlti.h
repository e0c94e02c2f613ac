#pragma once

#include "train/run.h"

namespace amble {

/// The table of the tuned DWLTI on the run's walks, as a part of another method.
Matrix& train_dwlti_part(Run& run, std::size_t dimensions);

}  // namespace amble
