#pragma once

#include <absl/functional/function_ref.h>

#include <atomic>
#include <cstddef>
#include <thread>

#include "amble/timeline.h"

namespace amble {

/// Names a stage that has nothing to count. It lasts until the next report.
void announce(std::string_view stage, const Control& control);

/// Reports one stage as often as Control::on_progress wants, with its time left. The first report is `stage`.
class StageMeter {
 public:
  StageMeter(const Progress& stage, const Control& control);

  /// From any thread. Only the one that made the meter reports.
  void add(std::uint64_t work);
  /// These are for the thread that made the meter.
  void reach(std::uint64_t done, std::optional<double> loss = {});
  void finish();

 private:
  void report(std::uint64_t done);

  Timeline timeline_;
  Progress progress_;
  std::atomic<std::uint64_t> done_;
  std::thread::id owner_ = std::this_thread::get_id();
  std::chrono::steady_clock::time_point next_report_;
};

using RangeWork = absl::FunctionRef<void(std::size_t begin, std::size_t end)>;

/// Calls `work` on the calling thread for [0, step), [step, 2 step) and so on, up to stage.total. If there is
/// more than one step, it reports the progress between them.
void in_reported_steps(Progress stage, std::size_t step, const Control& control, RangeWork work);

/// parallel_blocks() up to stage.total, open to cancellation. If there is more than one block, it reports.
void parallel_reported(Progress stage, std::size_t block, const Control& control, RangeWork work);

}  // namespace amble
