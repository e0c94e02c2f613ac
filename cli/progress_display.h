#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "amble/control.h"

namespace amble::cli {

/// Shows progress and notes on standard error: a bar on a terminal, and a few plain lines elsewhere.
class ProgressDisplay {
 public:
  ProgressDisplay();
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay();

  void update(const Progress& progress);
  /// Prints lines where the bar was.
  void note(std::string_view text);

 private:
  using Clock = std::chrono::steady_clock;

  void finish(const Progress& progress, double seconds);
  void draw_bar(const Progress& progress, double seconds);
  void erase_bar();
  std::string figures(const Progress& progress, double seconds) const;

  bool terminal_;
  bool bar_shown_ = false;
  /// Empty between stages.
  std::string stage_;
  Clock::time_point started_;
  /// Above 0 in a resumed run.
  std::uint64_t done_at_start_ = 0;
  double next_line_seconds_ = 0;
};

}  // namespace amble::cli
