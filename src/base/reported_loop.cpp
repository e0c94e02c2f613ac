#include "base/reported_loop.h"

#include <algorithm>
#include <chrono>

#include "base/threads.h"

namespace amble {

void announce(std::string_view stage, const Control& control) {
  if (control.on_progress) control.on_progress({stage, {}, 1, 1});
}

StageMeter::StageMeter(const Progress& stage, const Control& control)
    : timeline_(control), progress_(stage), done_(stage.done) {
  if (stage.done < stage.total) report(stage.done);
}

void StageMeter::add(std::uint64_t work) {
  const std::uint64_t done = done_.fetch_add(work, std::memory_order_relaxed) + work;
  // The last report is left to finish().
  if (std::this_thread::get_id() == owner_ && done < progress_.total &&
      std::chrono::steady_clock::now() >= next_report_)
    report(done);
}

void StageMeter::reach(std::uint64_t done, std::optional<double> loss) {
  progress_.loss = loss;
  done_ = done;
  add(0);
}

void StageMeter::finish() {
  if (progress_.done < progress_.total) report(progress_.total);
}

void StageMeter::report(std::uint64_t done) {
  progress_.done = done;
  if (timeline_.control().on_progress) timeline_.control().on_progress(progress_);
  next_report_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
}

void in_reported_steps(Progress stage, std::size_t step, const Control& control, RangeWork work) {
  if (stage.total == 0) return;
  if (stage.total <= step) return work(0, stage.total);
  StageMeter meter(stage, control);
  for (std::size_t first = 0; first < stage.total; first += step) {
    meter.reach(first);
    work(first, std::min<std::size_t>(first + step, stage.total));
  }
  meter.finish();
}

void parallel_reported(Progress stage, std::size_t block, const Control& control, RangeWork work) {
  std::optional<StageMeter> meter;
  if (stage.total > block) meter.emplace(stage, control);
  parallel_blocks(stage.total, block, [&](std::size_t begin, std::size_t end) {
    control.throw_if_cancelled();
    work(begin, end);
    if (meter) meter->add(end - begin);
  });
  if (meter) meter->finish();
}

}  // namespace amble
