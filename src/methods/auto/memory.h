#pragma once

#include "methods/auto/plan.h"

namespace amble {

/// The most that carrying out the plan holds at one time, besides the sources, with the vectors' table.
std::uint64_t peak_bytes(const Plan& plan, const Sources& sources, const TrainOptions& options);

}  // namespace amble
