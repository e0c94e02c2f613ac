#include "base/memory.h"

#include <fmt/format.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <mutex>
#include <optional>
#include <string>

#include "amble/error.h"
#include "base/compose.h"
#include "base/threads.h"

namespace amble {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();
// Asking the kernel takes longer than small jobs do.
constexpr std::uint64_t kAlwaysFits = std::uint64_t{16} << 20U;

/// The number after the word `key` in one of the kernel's files, or its first if there is no key.
std::optional<std::uint64_t> figure(const fs::path& path, std::string_view key = {}) {
  std::ifstream file(path);
  for (std::string word; word != key && file >> word;) continue;
  std::uint64_t value = 0;
  return file >> value ? std::optional(value) : std::nullopt;
}

std::uint64_t left(std::uint64_t limit, std::uint64_t used) {
  return limit - std::min(limit, used);
}

std::uint64_t left_on_machine() {
  const auto kilobytes = figure("/proc/meminfo", "MemAvailable:");
  return kilobytes ? (*kilobytes + figure("/proc/meminfo", "SwapFree:").value_or(0)) * 1024 : kUnlimited;
}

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
  return left(limit, figure("/proc/self/status", "VmSize:").value_or(0) * 1024 + stacks + kHeadroom);
}

/// Memory that several processes may draw on.
struct Pool {
  /// The same for all of them, and for no other pool of the machine.
  std::string name;
  std::uint64_t left;
};

/// A control group and those above it, where they have a limit. Cached files make way, so do not count.
void add_groups(const fs::path& root, fs::path group, const char* limit_file, const char* usage_file,
                std::vector<Pool>& pools) {
  for (;; group = group.parent_path()) {
    const fs::path folder = root / group;
    struct stat status {};
    if (const auto limit = figure(folder / limit_file); limit && stat(folder.c_str(), &status) == 0) {
      const std::uint64_t cached = figure(folder / "memory.stat", "inactive_file").value_or(0) +
                                   figure(folder / "memory.stat", "active_file").value_or(0);
      // Containers see their groups under the same path, but not as the same inode.
      pools.push_back({std::to_string(status.st_ino),
                       left(*limit, left(figure(folder / usage_file).value_or(0), cached))});
    }
    if (group.empty()) return;
  }
}

std::vector<Pool> memory_pools() {
  std::vector<Pool> pools = {{"machine", left_on_machine()}};
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const fs::path group = fs::path(line.substr(line.find('/') + 1)).relative_path();
    if (line.starts_with("0::")) {
      add_groups("/sys/fs/cgroup", group, "memory.max", "memory.current", pools);
    } else if (line.find(":memory:") != std::string::npos) {
      add_groups("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes", "memory.usage_in_bytes", pools);
    }
  }
  return pools;
}

/// Leaves each pool with one rank's share of it.
void share_out(std::vector<Pool>& pools, Collective& ranks) {
  std::string machine;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> machine;
  const auto entry = [&](const Pool& pool) { return fmt::format("({} {})", machine, pool.name); };
  std::string own;
  for (const Pool& pool : pools) own += entry(pool);
  const std::vector<std::string> all = ranks.exchange(own);
  for (Pool& pool : pools) {
    pool.left /= std::ranges::count_if(
        all, [&](const std::string& entries) { return entries.find(entry(pool)) != std::string::npos; });
  }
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
  std::uint64_t pooled = kUnlimited;
  if (bytes > kAlwaysFits || ranks != nullptr) {
    std::vector<Pool> pools = memory_pools();
    if (ranks != nullptr) share_out(pools, *ranks);
    pooled = std::ranges::min(pools, {}, &Pool::left).left;
  }
  // The tighter limit speaks first.
  const std::uint64_t address_space = left_in_address_space();
  if (pooled < address_space) require(bytes, pooled);
  require(bytes + released, address_space);
}

void fit_heap_to_limit() {
#ifdef __GLIBC__
  if (address_space_limit() == kUnlimited) return;
  // NOLINTBEGIN(concurrency-mt-unsafe): glibc locks the heap for both
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  // NOLINTEND(concurrency-mt-unsafe)
#endif
}

void release_pages(std::span<float> values, std::size_t begin, std::size_t end) {
  constexpr std::uintptr_t kHugePage = std::uintptr_t{2} << 20U;
  const auto start = reinterpret_cast<std::uintptr_t>(values.data());
  const auto page_of = [&](std::size_t index) {
    return (start + index * sizeof(float)) / kHugePage * kHugePage;
  };
  const std::uintptr_t first = page_of(begin) < start ? page_of(begin) + kHugePage : page_of(begin);
  if (first < page_of(end)) madvise(reinterpret_cast<void*>(first), page_of(end) - first, MADV_DONTNEED);
}

void release_free_memory() {
#ifdef __GLIBC__
  // Where another allocator serves the process, the first call sets up glibc's heap, and takes no lock for
  // it.
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  malloc_trim(0);
#endif
}

}  // namespace amble
