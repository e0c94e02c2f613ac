// base/threads.h over std::thread, which the linker takes in place of the library's threads.cpp.
//
// ThreadSanitizer cannot see how an installed TBB hands out work, and would report races that are none. Here
// it sees exactly the order that a loop promises: all of it comes after the call and before the return. Each
// loop has fresh threads and fixed shares, since a pool's locks would order tasks by chance and so hide
// races.

#include <absl/cleanup/cleanup.h>

#include <future>
#include <utility>
#include <vector>

#include "base/threads.h"

namespace amble {
namespace {

/// Whatever the machine, so that a test which names no number of threads has several.
constexpr std::size_t kUsualWorkers = 3;

struct Worker {
  std::size_t count = kUsualWorkers;
  std::size_t index = 0;
  /// A loop within a loop stays on its thread.
  bool in_loop = false;
};

Worker& this_worker() {
  thread_local Worker worker;
  return worker;
}

void run_as(Worker worker, absl::FunctionRef<void()> work) {
  const absl::Cleanup restore = [outer = std::exchange(this_worker(), worker)] { this_worker() = outer; };
  work();
}

}  // namespace

void with_threads(const Control& control, absl::FunctionRef<void()> work) {
  run_as({.count = control.threads > 0 ? static_cast<std::size_t>(control.threads) : kUsualWorkers}, work);
}

void parallel_for(std::size_t count, absl::FunctionRef<void(std::size_t)> body) {
  const std::size_t workers = worker_count();
  if (count <= 1 || this_worker().in_loop) {
    for (std::size_t index = 0; index < count; ++index) body(index);
    return;
  }
  const auto run_share = [&](std::size_t worker) {
    run_as({workers, worker, true}, [&] {
      for (std::size_t index = worker; index < count; index += workers) body(index);
    });
  };
  std::vector<std::future<void>> others;
  for (std::size_t worker = 1; worker < std::min(workers, count); ++worker)
    others.push_back(std::async(std::launch::async, run_share, worker));
  run_share(0);
  for (std::future<void>& other : others) other.get();
}

std::size_t worker_count() {
  return this_worker().count;
}

std::size_t worker_index() {
  return this_worker().index;
}

}  // namespace amble
