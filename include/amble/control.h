#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "amble/message.h"
#include "amble/option.h"
#include "amble/plan.h"

namespace amble {

/// How far one stage of the work has come. A stage's last report has done == total.
struct Progress {
  std::string_view stage;
  /// What is counted, in the plural: "tokens", "samples". Empty if the count is only a measure of time.
  std::string_view unit;
  std::uint64_t done = 0;
  std::uint64_t total = 0;
  std::optional<double> loss;
  /// An estimate for the whole call, its later stages included. Empty while there is none.
  std::optional<double> seconds_left;
};

/// How a call runs and reports. Nothing here changes its result.
struct Control {
  /// 0 means every core that the process may use.
  std::int64_t threads = 0;
  /// Called on the calling thread: as a stage starts, at most ten times a second, and as it ends.
  std::function<void(const Progress&)> on_progress;
  /// Called on the calling thread with a sentence for the user, such as the method that `auto` chose.
  std::function<void(const Message&)> on_note;
  /// Polled often and from any thread. Once it is true, the call throws Cancelled.
  std::function<bool()> cancelled;
  /// Called once on the calling thread, before `auto` trains. No other method has a plan.
  std::function<void(const PlanSummary&)> on_plan;

  void note(const Message& text) const;
  void throw_if_cancelled() const;
};

std::vector<Option> options_of(Control& control);

}  // namespace amble
