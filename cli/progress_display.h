#pragma once

#include <condition_variable>
#include <mutex>
#include <string_view>
#include <thread>

#include "progress_tracker.h"

namespace amble::cli {

/// Shows progress and notes on standard error: a bar on a terminal, and plain lines elsewhere.
class ProgressDisplay {
 public:
  ProgressDisplay() = default;
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay() { stop(); }

  /// From here on, a thread of its own keeps the display going. `prints_as_it_goes` says that results will
  /// reach standard output meanwhile, where a bar would get among them on a terminal.
  void start(bool prints_as_it_goes);
  /// Takes the bar away for good.
  void stop();

  void update(const Progress& progress);
  /// Prints lines where the bar was.
  void note(std::string_view text);

 private:
  void tick_until_stopped();
  void draw_bar(const frontend::ProgressStatus& status);
  void erase_bar();

  frontend::ProgressTracker tracker_;
  bool has_bar_ = false;
  /// For the two flags below, and for standard error.
  std::mutex mutex_;
  bool bar_shown_ = false;
  bool stopped_ = false;
  std::condition_variable stopping_;
  std::thread ticker_;
};

}  // namespace amble::cli
