#pragma once

#include "amble/plan.h"
#include "methods/auto/plan.h"

namespace amble {

/// The plan in words and figures. `options` are the run's.
PlanSummary describe(const Profile& profile, const Plan& plan, const TrainOptions& options);

}  // namespace amble
