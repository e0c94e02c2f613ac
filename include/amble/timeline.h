#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "amble/control.h"

namespace amble {

/// Gives work of several parts one time left. Hand control() to each part: its reports go on to the outer
/// Control, with the later parts added to Progress::seconds_left. A part may have a Timeline of its own.
class Timeline {
 public:
  explicit Timeline(const Control& outer);
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;
  ~Timeline() = default;

  const Control& control() const { return control_; }

  /// Begins a part that is expected to take this share of the time of all parts. Without it, there is one.
  void begin_part(double share);
  /// For work after the last part whose time does not follow from theirs. Set it to 0 as that work begins.
  void expect_after(double seconds) { seconds_after_ = seconds; }

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<double> left_in_stage(const Progress& progress, Clock::time_point now);
  std::optional<double> left_in_all(const Progress& progress);

  Control control_;
  double seconds_after_ = 0;
  /// Of the present part, and of it and those before.
  double share_ = 1;
  double share_begun_ = 0;
  Clock::time_point part_began_ = Clock::now();
  /// The parts from the first that had an estimate on. A resumed run skips those before.
  double share_timed_ = 0;
  Clock::time_point timed_from_;
  /// The present stage, as first reported.
  std::string stage_;
  std::uint64_t done_at_first_ = 0;
  Clock::time_point stage_began_;
};

}  // namespace amble
