#include "base/memory.h"

#include <fmt/format.h>
#include <sys/resource.h>
#include <tbb/global_control.h>

#include <string>

#include "amble/error.h"
#include "base/compose.h"
#include "base/system.h"
#include "base/threads.h"

namespace amble {
namespace {

// Asking the kernel takes longer than small jobs do.
constexpr std::uint64_t kAlwaysFits = std::uint64_t{16} << 20U;

std::uint64_t address_space_limit() {
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY ? kUnlimited : limit.rlim_cur;
}

std::uint64_t left_in_address_space() {
  // For the heap to grow, and for the page too many that aligning a large block maps.
  constexpr std::uint64_t kHeadroom = std::uint64_t{4} << 20U;
  const std::uint64_t limit = address_space_limit();
  if (limit == kUnlimited) return kUnlimited;
  // Threads start when they are first needed, which may be yet to come.
  const std::uint64_t stacks =
      (worker_count() - 1) * tbb::global_control::active_value(tbb::global_control::thread_stack_size);
  return left_of(limit, system::mapped_bytes() + stacks + kHeadroom);
}

std::string size_text(std::uint64_t bytes) {
  const double megabytes = static_cast<double>(bytes) / 1e6;
  return megabytes < 1000 ? fmt::format("{:.0f} MB", megabytes) : fmt::format("{:.1f} GB", megabytes / 1000);
}

}  // namespace

void require_memory(std::uint64_t bytes, std::string_view what) {
  require_shared_memory(bytes, what, "make the job smaller or give it more memory", nullptr);
}

void require_shared_memory(std::uint64_t bytes, std::string_view what, const Message& remedy,
                           Collective* ranks, std::uint64_t released) {
  const auto require = [&](std::uint64_t needed, std::uint64_t available) {
    if (needed <= available) return;
    throw InputError(compose("{} would need {} of memory{}, and only {} is available; {}", what,
                             size_text(needed), ranks == nullptr ? "" : " on each rank", size_text(available),
                             remedy));
  };
  const bool asks = bytes > kAlwaysFits || ranks != nullptr;
  const std::uint64_t pooled = asks ? own_share(system::memory_allowances(), ranks) : kUnlimited;
  // The tighter limit speaks first.
  const std::uint64_t address_space = left_in_address_space();
  if (pooled < address_space) require(bytes, pooled);
  require(bytes + released, address_space);
}

void fit_heap_to_limit() {
  if (address_space_limit() != kUnlimited) system::share_one_heap();
}

void release_pages(std::span<std::byte> values, std::size_t begin, std::size_t end) {
  constexpr std::uintptr_t kHugePage = std::uintptr_t{2} << 20U;
  const auto start = reinterpret_cast<std::uintptr_t>(values.data());
  const auto page_of = [&](std::size_t index) { return (start + index) / kHugePage * kHugePage; };
  const std::uintptr_t first = page_of(begin) < start ? page_of(begin) + kHugePage : page_of(begin);
  if (first < page_of(end)) system::discard_pages(reinterpret_cast<void*>(first), page_of(end) - first);
}

void release_free_memory() {
  system::trim_heap();
}

}  // namespace amble
