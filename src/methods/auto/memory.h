#pragma once

#include "methods/auto/plan.h"
#include "methods/method.h"

namespace amble {

/// What running the plan holds on each process, beside its sources. The tables are the finished parts.
Footprint footprint(const Plan& plan, const Sources& sources, const TrainOptions& options, Collective* ranks);

}  // namespace amble
