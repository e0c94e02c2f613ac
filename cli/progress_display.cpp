#include "progress_display.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <system_error>

namespace amble::cli {
namespace {

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

/// A closed or full standard error must not end a run, so failures are ignored.
void show(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace

void ProgressDisplay::start(bool prints_as_it_goes) {
  has_bar_ = isatty(STDERR_FILENO) != 0 && (!prints_as_it_goes || isatty(STDOUT_FILENO) == 0);
  try {
    ticker_ = std::thread([this] { tick_until_stopped(); });
  } catch (const std::system_error&) {
    note("There is no thread to spare for showing progress.");
  }
}

void ProgressDisplay::stop() {
  {
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
    erase_bar();
  }
  stopping_.notify_one();
  if (ticker_.joinable()) ticker_.join();
}

void ProgressDisplay::update(const Progress& progress) {
  if (const std::optional<std::string> line = tracker_.update(progress)) note(*line);
}

void ProgressDisplay::note(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  erase_bar();
  show(fmt::format("{}{}", text, text.ends_with('\n') ? "" : "\n"));
}

void ProgressDisplay::tick_until_stopped() try {
  std::unique_lock lock(mutex_);
  while (!stopping_.wait_for(lock, frontend::ProgressTracker::kTick, [&] { return stopped_; })) {
    if (has_bar_) {
      if (const auto status = tracker_.status()) draw_bar(*status);
    } else if (const auto line = tracker_.overdue_line()) {
      show(*line + '\n');
    }
  }
} catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the work itself tells of a lack of memory
}

void ProgressDisplay::draw_bar(const frontend::ProgressStatus& status) {
  // The bar comes first and has one length, so that it stays in place as stages and figures change.
  constexpr std::size_t kUsualText = 66;
  constexpr std::size_t kShortestBar = 5;
  constexpr std::size_t kLongestBar = 30;
  const std::size_t columns = terminal_columns() - 1;
  std::string bar;
  if (columns >= kUsualText + kShortestBar) {
    const std::size_t width = std::min(columns - kUsualText, kLongestBar);
    const auto filled = static_cast<std::size_t>(status.share.value_or(0) * static_cast<double>(width));
    bar = fmt::format("[{:<{}}] ", std::string(filled, '='), width);
  }
  show(fmt::format("\r{:.{}}\033[K", fmt::format("{}{}: {}", bar, status.stage, status.figures), columns));
  bar_shown_ = true;
}

void ProgressDisplay::erase_bar() {
  if (bar_shown_) show("\r\033[K");
  bar_shown_ = false;
}

}  // namespace amble::cli
