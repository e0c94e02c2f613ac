#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <memory>
#include <thread>

#include "amble/control.h"
#include "amble/error.h"
#include "bindings.h"
#include "keywords.h"
#include "progress_tracker.h"
#include "shutdown.h"

namespace amble::python {

/// One call of a function of the package: its keyword arguments, its progress, and Ctrl-C.
/// For the thread that made it.
class Call {
 public:
  /// `reporter` is None, or has the methods note(text), stage_ended(line) and watch(tracker). The last is
  /// called at the first report of progress.
  Call(std::string_view keyword_set, nb::dict keywords, nb::object reporter);

  /// Gives an option this value, unless the caller gave it one.
  void assume(const nb::str& name, nb::handle value);

  /// An options struct with what the keywords say of it. Needs the GIL.
  template <class Options>
  Options get() const {
    Options options;
    set_options(options_of(options), keywords_);
    return options;
  }

  /// Returns work(control), run without the GIL. What Python raises meanwhile, such as KeyboardInterrupt,
  /// cancels the work and is raised here.
  template <class Work>
  auto run(const Work& work) {
    const NativeWork native;
    const Control control = make_control(native);
    try {
      return checked_run(work, control);
    } catch (const Cancelled&) {
      raise_pending();
      native.raise_if_stopped();
      throw;
    }
  }

 private:
  template <class Work>
  auto checked_run(const Work& work, const Control& control) {
    const auto released = [&] {
      const nb::gil_scoped_release release;
      return work(control);
    };
    if constexpr (std::is_void_v<decltype(released())>) {
      released();
      raise_pending();
    } else {
      auto result = released();
      raise_pending();
      return result;
    }
  }

  Control make_control(const NativeWork& native);
  bool cancelled();
  void in_python(const std::function<void()>& action);
  void raise_pending();

  nb::dict keywords_;
  nb::object reporter_;
  std::shared_ptr<frontend::ProgressTracker> tracker_;
  std::thread::id caller_ = std::this_thread::get_id();
  std::chrono::steady_clock::time_point next_check_;
  std::atomic<bool> failed_ = false;
  std::exception_ptr pending_;
};

}  // namespace amble::python
