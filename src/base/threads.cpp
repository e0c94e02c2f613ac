#include "base/threads.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <stdexcept>

#include "amble/cores.h"
#include "amble/error.h"
#include "base/memory.h"
#include "base/system.h"
#include "kernels/simd.h"

namespace amble {
namespace {

// Other threads wait for the first, so no kernel runs meanwhile. A bad setting is refused by every call.
void obey_simd_setting() {
  [[maybe_unused]] static const bool obeyed = [] {
    const char* name = std::getenv("AMBLE_SIMD");  // NOLINT(concurrency-mt-unsafe): amble never sets one
    try {
      if (name != nullptr && *name != '\0') kernels::force_simd_target(name);
    } catch (const std::invalid_argument& refusal) {
      throw InputError(std::string(refusal.what()));
    }
    return true;
  }();
}

}  // namespace

std::size_t default_threads() {
  // Read once, since it takes longer than a small question does.
  static const std::size_t allowed = threads_for(own_share(system::processor_allowances(), nullptr));
  return std::min<std::size_t>(allowed, tbb::info::default_concurrency());
}

void with_threads(const Control& control, absl::FunctionRef<void()> work) {
  obey_simd_setting();
  fit_heap_to_limit();
  const int threads =
      control.threads > 0 ? static_cast<int>(control.threads) : static_cast<int>(default_threads());
  // TBB starts no more threads than there are cores unless told to.
  std::optional<tbb::global_control> beyond_cores;
  if (threads > tbb::info::default_concurrency())
    beyond_cores.emplace(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute([&] { work(); });
}

void parallel_for(std::size_t count, absl::FunctionRef<void(std::size_t)> body) {
  if (count <= 1 || worker_count() == 1) {
    for (std::size_t index = 0; index < count; ++index) body(index);
    return;
  }
  // Isolated, so that a thread waiting here takes no outer task, which would reuse its scratch space.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, body); });
}

std::size_t worker_count() {
  return static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
}

std::size_t worker_index() {
  return static_cast<std::size_t>(std::max(0, tbb::this_task_arena::current_thread_index()));
}

}  // namespace amble
