#include "base/reported_loop.h"

#include <algorithm>
#include <chrono>

#include "base/threads.h"

namespace amble {

void in_reported_steps(Progress stage, std::size_t step, const Control& control, RangeWork work) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point next_report;
  const auto report = [&](std::size_t done) {
    if (!control.on_progress || stage.total <= step) return;
    if (done < stage.total && Clock::now() < next_report) return;
    next_report = Clock::now() + std::chrono::milliseconds(100);
    stage.done = done;
    control.on_progress(stage);
  };
  for (std::size_t first = 0; first < stage.total; first += step) {
    report(first);
    work(first, std::min<std::size_t>(first + step, stage.total));
  }
  report(stage.total);
}

void parallel_reported(Progress stage, std::size_t block, const Control& control, RangeWork work) {
  // Enough that threads seldom wait for the last block of a step.
  constexpr std::size_t kBlocksPerThread = 16;
  in_reported_steps(stage, kBlocksPerThread * worker_count() * block, control,
                    [&](std::size_t first, std::size_t last) {
                      parallel_blocks(last - first, block, [&](std::size_t begin, std::size_t end) {
                        control.throw_if_cancelled();
                        work(first + begin, first + end);
                      });
                    });
}

}  // namespace amble
