#include "progress_display.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace amble::cli {
namespace {

/// A stage that has no loss to tell of leaves a line only if the user had to wait for it.
constexpr double kNoticeableSeconds = 0.5;
constexpr double kFirstLineSeconds = 5;
constexpr double kLongestSilenceSeconds = 600;

std::string short_count(double count) {
  if (count >= 1e9) return fmt::format("{:.1f}G", count / 1e9);
  if (count >= 1e6) return fmt::format("{:.1f}M", count / 1e6);
  if (count >= 1e4) return fmt::format("{:.0f}k", count / 1e3);
  return fmt::format("{:.0f}", count);
}

std::string short_duration(double seconds) {
  const auto whole = std::llround(seconds);
  if (whole >= 3600) return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
  if (whole >= 60) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{:.1f} s", seconds);
}

double share_done(const Progress& progress) {
  return std::min(1.0, static_cast<double>(progress.done) / static_cast<double>(progress.total));
}

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

/// A closed or full standard error must not end a run, so failures are ignored.
void show(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace

ProgressDisplay::ProgressDisplay() : terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressDisplay::~ProgressDisplay() {
  erase_bar();
}

void ProgressDisplay::update(const Progress& progress) {
  if (progress.stage != stage_) {
    stage_ = progress.stage;
    started_ = Clock::now();
    done_at_start_ = progress.done;
    next_line_seconds_ = kFirstLineSeconds;
  }
  const double seconds = std::chrono::duration<double>(Clock::now() - started_).count();
  if (progress.done == progress.total) {
    finish(progress, seconds);
  } else if (terminal_) {
    draw_bar(progress, seconds);
  } else if (seconds >= next_line_seconds_) {
    next_line_seconds_ = seconds + std::min(2 * seconds, kLongestSilenceSeconds);
    note(fmt::format("{}: {}", stage_, figures(progress, seconds)));
  }
}

void ProgressDisplay::note(std::string_view text) {
  erase_bar();
  show(fmt::format("{}{}", text, text.ends_with('\n') ? "" : "\n"));
}

void ProgressDisplay::finish(const Progress& progress, double seconds) {
  erase_bar();
  if (progress.loss || seconds >= kNoticeableSeconds) {
    note(fmt::format("{}: {} {} in {}{}", stage_,
                     short_count(static_cast<double>(progress.done - done_at_start_)), progress.unit,
                     short_duration(seconds),
                     progress.loss ? fmt::format(", loss {:.4f}", *progress.loss) : ""));
  }
  stage_.clear();
}

void ProgressDisplay::draw_bar(const Progress& progress, double seconds) {
  const std::size_t columns = terminal_columns() - 1;
  const std::string text = figures(progress, seconds);
  // Room is kept for the longest figures, so that the bar holds its length as they change.
  const std::size_t taken = stage_.size() + std::max<std::size_t>(text.size(), 52) + 4;
  std::string bar;
  if (progress.total > 0 && columns >= taken + 5) {
    const std::size_t width = std::min<std::size_t>(columns - taken, 30);
    const auto filled = static_cast<std::size_t>(share_done(progress) * static_cast<double>(width));
    bar = fmt::format("[{:<{}}] ", std::string(filled, '='), width);
  }
  show(fmt::format("\r{:.{}}\033[K", fmt::format("{} {}{}", stage_, bar, text), columns));
  bar_shown_ = true;
}

void ProgressDisplay::erase_bar() {
  if (bar_shown_) show("\r\033[K");
  bar_shown_ = false;
}

std::string ProgressDisplay::figures(const Progress& progress, double seconds) const {
  const bool bounded = progress.total > 0;
  std::string text =
      bounded ? fmt::format("{:.0f}%", std::floor(100 * share_done(progress)))
              : fmt::format("{} {}", short_count(static_cast<double>(progress.done)), progress.unit);
  if (progress.done <= done_at_start_) return text;
  const double rate = static_cast<double>(progress.done - done_at_start_) / seconds;
  text += fmt::format(", {} {}/s", short_count(rate), progress.unit);
  if (progress.loss) text += fmt::format(", loss {:.4f}", *progress.loss);
  if (progress.total > progress.done) {
    text +=
        fmt::format(", {} left", short_duration(static_cast<double>(progress.total - progress.done) / rate));
  }
  return text;
}

}  // namespace amble::cli
