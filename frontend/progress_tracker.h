#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <string>

#include "amble/control.h"

namespace amble::frontend {

struct ProgressStatus {
  std::string stage;
  /// Of the whole run's time; empty until that has been estimated.
  std::optional<double> share;
  /// "45%, 1.2M tokens/s, loss 0.6931, 12 s left"
  std::string figures;
};

/// What to show of a run, and when. The work feeds it reports, and a thread of the display asks it every
/// kTick, so that the display goes on while the work reports nothing.
class ProgressTracker {
 public:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kTick{200};

  explicit ProgressTracker(Clock::time_point now = Clock::now())
      : began_(now), spoke_(now), stage_began_(now) {}

  /// Returns the line that the report's stage leaves behind, if it has ended and deserves one.
  std::optional<std::string> update(const Progress& progress, Clock::time_point now = Clock::now());
  /// For a bar; empty while the run is too young for one.
  std::optional<ProgressStatus> status(Clock::time_point now = Clock::now());
  /// For a log; empty unless it has been silent for some seconds.
  std::optional<std::string> overdue_line(Clock::time_point now = Clock::now());

 private:
  std::string figures(Clock::time_point now) const;

  std::mutex mutex_;
  Clock::time_point began_;
  Clock::time_point spoke_;
  /// When the run is expected to end.
  std::optional<Clock::time_point> end_;
  std::optional<double> share_;

  std::string stage_ = "working";
  bool stage_has_ended_ = true;
  Clock::time_point stage_began_;
  /// Above 0 in a resumed run.
  std::uint64_t done_at_start_ = 0;
  /// The stage's rate and loss, each with a comma after it.
  std::string measures_;
};

}  // namespace amble::frontend
