#include "amble/timeline.h"

#include <algorithm>

namespace amble {
namespace {

using Seconds = std::chrono::duration<double>;

}  // namespace

Timeline::Timeline(const Control& outer) : control_(outer) {
  if (!outer.on_progress) return;
  control_.on_progress = [this, pass_on = outer.on_progress](Progress progress) {
    progress.seconds_left = left_in_all(progress);
    pass_on(progress);
  };
}

void Timeline::begin_part(double share) {
  share_ = share;
  share_begun_ += share;
  if (share_timed_ > 0) share_timed_ += share;
  part_began_ = Clock::now();
}

std::optional<double> Timeline::left_in_stage(const Progress& progress, Clock::time_point now) {
  if (progress.stage != stage_ || progress.done < done_at_first_) {
    stage_ = progress.stage;
    done_at_first_ = progress.done;
    stage_began_ = now;
  }
  if (progress.done == done_at_first_) return std::nullopt;
  if (progress.done >= progress.total) {
    stage_.clear();
    return 0;
  }
  return Seconds(now - stage_began_).count() * static_cast<double>(progress.total - progress.done) /
         static_cast<double>(progress.done - done_at_first_);
}

std::optional<double> Timeline::left_in_all(const Progress& progress) {
  const Clock::time_point now = Clock::now();
  const std::optional<double> own = left_in_stage(progress, now);
  if (!own && !progress.seconds_left) return std::nullopt;
  const double in_part = progress.seconds_left ? *progress.seconds_left : own.value_or(0);
  if (share_timed_ == 0) {
    share_timed_ = share_;
    timed_from_ = part_began_;
  }
  const double share_later = share_begun_ > 0 ? std::max(1 - share_begun_, 0.0) : 0;
  const double pace = share_timed_ > 0 ? (Seconds(now - timed_from_).count() + in_part) / share_timed_ : 0;
  return in_part + pace * share_later + seconds_after_;
}

}  // namespace amble
