#include "call.h"

#include <nanobind/stl/shared_ptr.h>

#include <utility>

namespace amble::python {

Call::Call(std::string_view keyword_set, nb::dict keywords, nb::object reporter)
    : keywords_(std::move(keywords)), reporter_(std::move(reporter)) {
  check_keywords(keyword_set, keywords_);
}

void Call::assume(const nb::str& name, nb::handle value) {
  if (!keywords_.contains(name) || keywords_[name].is_none()) keywords_[name] = value;
}

Control Call::make_control(const NativeWork& native) {
  auto control = get<Control>();
  control.cancelled = [this, &native] { return native.must_stop() || cancelled(); };
  if (reporter_.is_none()) return control;
  control.on_progress = [this](const Progress& at) {
    if (!tracker_) {
      tracker_ = std::make_shared<frontend::ProgressTracker>();
      in_python([&] { reporter_.attr("watch")(tracker_); });
    }
    if (const auto line = tracker_->update(at)) in_python([&] { reporter_.attr("stage_ended")(*line); });
  };
  control.on_note = [this](const Message& text) {
    in_python([&] { reporter_.attr("note")(in_python_terms(text)); });
  };
  return control;
}

bool Call::cancelled() {
  // Python runs signal handlers only on its main thread, and taking the GIL can cost milliseconds.
  if (std::this_thread::get_id() == caller_ && std::chrono::steady_clock::now() >= next_check_) {
    in_python([] {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    });
    next_check_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
  }
  return failed_.load(std::memory_order_relaxed);
}

// The exception is held back, so that the library stops in its own way and saves its checkpoint.
void Call::in_python(const std::function<void()>& action) {
  if (failed_) return;
  const nb::gil_scoped_acquire acquire;
  try {
    action();
  } catch (const nb::python_error&) {
    pending_ = std::current_exception();
    failed_ = true;
  }
}

void Call::raise_pending() {
  if (pending_) std::rethrow_exception(std::exchange(pending_, nullptr));
}

void bind_call(nb::module_& module) {
  using frontend::ProgressTracker;
  nb::class_<ProgressTracker>(module, "ProgressTracker")
      .def_prop_ro("tick",
                   [](const ProgressTracker&) {
                     return std::chrono::duration<double>(ProgressTracker::kTick).count();
                   })
      .def("status",
           [](ProgressTracker& tracker) -> nb::object {
             const auto status = tracker.status();
             if (!status) return nb::none();
             return nb::make_tuple(status->stage, status->share.value_or(0), status->figures);
           })
      .def("overdue_line", [](ProgressTracker& tracker) { return tracker.overdue_line(); });
  nb::class_<Call>(module, "Call")
      .def(nb::init<std::string_view, nb::dict, nb::object>(), nb::arg(), nb::arg(), nb::arg().none())
      .def("assume", &Call::assume);
  module.def("declared_keywords", &declared_keywords);
}

}  // namespace amble::python
