#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <thread>

#include "base/reported_loop.h"
#include "base/threads.h"
#include "progress_tracker.h"

namespace amble {
namespace {

using frontend::ProgressTracker;
using std::chrono::seconds;

const ProgressTracker::Clock::time_point kStart;

TEST(Timeline, AddsWhatFollowsToAStagesTimeLeft) {
  std::optional<double> left;
  Timeline timeline({.on_progress = [&](const Progress& at) { left = at.seconds_left; }});
  const auto left_after = [&](std::optional<double> own) {
    timeline.control().on_progress({"stage", {}, 1, 1, {}, own});
    return left;
  };
  // So long that the test's own time does not count.
  constexpr double kLong = 1e9;
  timeline.expect_after(kLong);
  // A part that a resumed run skips says nothing of the pace.
  timeline.begin_part(0.6);
  EXPECT_EQ(left_after(std::nullopt), std::nullopt);
  timeline.begin_part(0.1);
  EXPECT_NEAR(left_after(kLong).value_or(0) / kLong, 1 + 3 + 1, 1e-3);
  timeline.begin_part(0.3);
  EXPECT_NEAR(left_after(kLong).value_or(0) / kLong, 1 + 1, 1e-3);
}

TEST(ReportedLoop, ReportsInOrderOnTheCallingThread) {
  std::vector<Progress> reports;
  const Control control = {.threads = 3,
                           .on_progress = [&, caller = std::this_thread::get_id()](const Progress& at) {
                             EXPECT_EQ(std::this_thread::get_id(), caller);
                             reports.push_back(at);
                           }};
  std::atomic<std::size_t> done = 0;
  with_threads(control, [&] {
    parallel_reported({"stage", "items", 0, 100}, 7, control,
                      [&](std::size_t begin, std::size_t end) { done += end - begin; });
  });
  EXPECT_EQ(done, 100);
  EXPECT_TRUE(std::ranges::is_sorted(reports, {}, &Progress::done));
  EXPECT_EQ(reports.front().done, 0);
  EXPECT_EQ(reports.back().done, 100);
  EXPECT_EQ(reports.back().seconds_left, 0);
}

TEST(ProgressTracker, KeepsALogFromTenSecondsOfSilence) {
  ProgressTracker tracker(kStart);
  EXPECT_EQ(tracker.update({"reading", {}, 1, 1}, kStart), std::nullopt);
  EXPECT_EQ(tracker.overdue_line(kStart + seconds(1)), std::nullopt);
  EXPECT_EQ(tracker.overdue_line(kStart + seconds(9)), "reading: 9.0 s so far");
  EXPECT_EQ(tracker.overdue_line(kStart + seconds(10)), std::nullopt);
  EXPECT_EQ(tracker.overdue_line(kStart + seconds(18)), "reading: 18 s so far");
}

TEST(ProgressTracker, CountsDownTheWholeRun) {
  ProgressTracker tracker(kStart);
  const auto figures_at = [&](int second) {
    return tracker.status(kStart + seconds(second)).value_or(frontend::ProgressStatus()).figures;
  };
  tracker.update({"training", "tokens", 0, 4000}, kStart + seconds(30));
  tracker.update({"training", "tokens", 1000, 4000, 0.5, 40}, kStart + seconds(40));
  EXPECT_EQ(figures_at(40), "50%, 100 tokens/s, loss 0.5000, 40 s left");
  EXPECT_EQ(tracker.update({"training", "tokens", 4000, 4000, 0.25, 10}, kStart + seconds(70)),
            "training: 4000 tokens in 40 s, loss 0.2500");
  tracker.update({"writing", {}, 0, 9}, kStart + seconds(70));
  tracker.update({"writing", {}, 8, 9}, kStart + seconds(71));
  EXPECT_EQ(figures_at(78), "97%, 2.0 s left");
  EXPECT_EQ(figures_at(90), "1 min 30 s so far");
}

}  // namespace
}  // namespace amble
