#include "shutdown.h"

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <thread>

namespace amble::python {
namespace {

struct Work {
  /// Of all threads; guarded by the GIL.
  int under_way = 0;
  /// The thread that ends the process; 0 until then.
  std::atomic<std::uint64_t> exiting_thread = 0;
};

Work& work() {
  static Work state;
  return state;
}

int& own_work() {
  thread_local int count = 0;
  return count;
}

void stop_and_wait() {
  work().exiting_thread = PyThread_get_thread_ident();
  while (work().under_way > own_work()) {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    const nb::gil_scoped_release release;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

}  // namespace

NativeWork::NativeWork() {
  raise_if_stopped();
  ++work().under_way;
  ++own_work();
}

NativeWork::~NativeWork() {
  --work().under_way;
  --own_work();
}

bool NativeWork::must_stop() const {
  const std::uint64_t exiting = work().exiting_thread.load(std::memory_order_relaxed);
  return exiting != 0 && exiting != thread_;
}

void NativeWork::raise_if_stopped() const {
  if (!must_stop()) return;
  PyErr_SetNone(PyExc_SystemExit);
  throw nb::python_error();
}

void stop_work_at_exit() {
  nb::module_::import_("atexit").attr("register")(nb::cpp_function(&stop_and_wait));
  // A child has only the thread that forked, and must not wait for the others.
  pthread_atfork(nullptr, nullptr, [] { work().under_way = own_work(); });
}

}  // namespace amble::python
