#include "progress_tracker.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace amble::frontend {
namespace {

using Seconds = std::chrono::duration<double>;

/// Nobody waits for shorter work, so it gets no bar, and no line unless it has a loss to tell of.
constexpr Seconds kNoticeable{0.5};
/// With a tick's delay on a busy machine, this keeps a log from ten seconds of silence.
constexpr Seconds kLongestSilence{8};
/// A year, which also keeps a time point from overflowing.
constexpr double kMostSecondsLeft = 365 * 24 * 3600.0;
constexpr double kHighestShare = 0.99;

std::string short_count(double count) {
  if (count >= 1e9) return fmt::format("{:.1f}G", count / 1e9);
  if (count >= 1e6) return fmt::format("{:.1f}M", count / 1e6);
  if (count >= 1e4) return fmt::format("{:.0f}k", count / 1e3);
  return fmt::format("{:.0f}", count);
}

std::string short_duration(Seconds duration) {
  const auto whole = std::llround(duration.count());
  if (whole >= 3600) return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
  if (whole >= 60) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return whole >= 10 ? fmt::format("{} s", whole) : fmt::format("{:.1f} s", duration.count());
}

}  // namespace

std::optional<std::string> ProgressTracker::update(const Progress& progress, Clock::time_point now) {
  const std::scoped_lock lock(mutex_);
  if (progress.stage != stage_ || stage_has_ended_) {
    stage_ = progress.stage;
    stage_began_ = now;
    done_at_start_ = progress.done;
  }
  if (progress.seconds_left) {
    end_ = now + std::chrono::duration_cast<Clock::duration>(
                     Seconds(std::min(*progress.seconds_left, kMostSecondsLeft)));
  }
  const Seconds taken = now - stage_began_;
  const auto done = static_cast<double>(progress.done - std::min(done_at_start_, progress.done));
  const std::string loss = progress.loss ? fmt::format("loss {:.4f}", *progress.loss) : "";
  measures_.clear();
  stage_has_ended_ = progress.done == progress.total;
  if (!stage_has_ended_) {
    if (!progress.unit.empty() && taken.count() > 0 && done >= taken.count())
      measures_ = fmt::format("{} {}/s, ", short_count(done / taken.count()), progress.unit);
    if (progress.loss) measures_ += loss + ", ";
    return std::nullopt;
  }
  if (!progress.loss && taken < kNoticeable) return std::nullopt;
  const std::string count =
      progress.unit.empty() ? "" : fmt::format("{} {} in ", short_count(done), progress.unit);
  return fmt::format("{}: {}{}{}{}", stage_, count, short_duration(taken), progress.loss ? ", " : "", loss);
}

std::optional<ProgressStatus> ProgressTracker::status(Clock::time_point now) {
  const std::scoped_lock lock(mutex_);
  if (now - began_ < kNoticeable) return std::nullopt;
  if (end_ && now < *end_) share_ = std::min(Seconds(now - began_) / (*end_ - began_), kHighestShare);
  return ProgressStatus{stage_, share_, figures(now)};
}

std::optional<std::string> ProgressTracker::overdue_line(Clock::time_point now) {
  const std::optional<ProgressStatus> shown = status(now);
  const std::scoped_lock lock(mutex_);
  if (!shown || now - spoke_ < kLongestSilence) return std::nullopt;
  spoke_ = now;
  return fmt::format("{}: {}", shown->stage, shown->figures);
}

// Before there is an estimate, and once it has run out, all that is true is the time so far.
std::string ProgressTracker::figures(Clock::time_point now) const {
  if (!share_ || !end_ || now >= *end_)
    return fmt::format("{}{} so far", measures_, short_duration(now - began_));
  return fmt::format("{:.0f}%, {}{} left", std::floor(100 * *share_), measures_, short_duration(*end_ - now));
}

}  // namespace amble::frontend
