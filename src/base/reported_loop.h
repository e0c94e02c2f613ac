#pragma once

#include <absl/functional/function_ref.h>

#include <cstddef>

#include "amble/control.h"

namespace amble {

using RangeWork = absl::FunctionRef<void(std::size_t begin, std::size_t end)>;

/// Calls `work` on the calling thread for [0, step), [step, 2 step) and so on, up to stage.total. If there is
/// more than one step, it reports the progress between them.
void in_reported_steps(Progress stage, std::size_t step, const Control& control, RangeWork work);

/// parallel_blocks() up to stage.total, with reports of progress, and open to cancellation.
void parallel_reported(Progress stage, std::size_t block, const Control& control, RangeWork work);

}  // namespace amble
