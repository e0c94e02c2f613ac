#pragma once

#include <cstdint>

#include "bindings.h"

// Once Python has begun to shut down, it ends any thread that asks for the GIL by unwinding its stack, and
// that aborts the process if the stack holds C++. So at exit amble first stops the calls of daemon threads.

namespace amble::python {

/// Marks C++ that gives up the GIL or calls Python. Made and destroyed with the GIL. Raises SystemExit, which
/// ends a thread quietly, where must_stop().
class NativeWork {
 public:
  NativeWork();
  ~NativeWork();
  NativeWork(const NativeWork&) = delete;
  NativeWork& operator=(const NativeWork&) = delete;

  /// Whether another thread is ending the process. May be called from any thread, without the GIL.
  bool must_stop() const;
  void raise_if_stopped() const;

 private:
  std::uint64_t thread_ = PyThread_get_thread_ident();
};

/// gil_scoped_release that is safe on a daemon thread.
struct WithoutGil {
  NativeWork work;
  nb::gil_scoped_release release;
};

void stop_work_at_exit();

}  // namespace amble::python
