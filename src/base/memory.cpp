#include "base/memory.h"

#include <fmt/format.h>
#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

#include "amble/error.h"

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

std::uint64_t left_in_address_space() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return kUnlimited;
  return left(limit.rlim_cur, figure("/proc/self/status", "VmSize:").value_or(0) * 1024);
}

/// The least that is left in a control group or any above it. Cached files make way, so do not count.
std::uint64_t left_in_group(const fs::path& root, fs::path group, const char* limit_file,
                            const char* usage_file) {
  std::uint64_t least = kUnlimited;
  for (;; group = group.parent_path()) {
    const fs::path folder = root / group;
    if (const auto limit = figure(folder / limit_file)) {
      const std::uint64_t cached = figure(folder / "memory.stat", "inactive_file").value_or(0) +
                                   figure(folder / "memory.stat", "active_file").value_or(0);
      least = std::min(least, left(*limit, left(figure(folder / usage_file).value_or(0), cached)));
    }
    if (group.empty()) return least;
  }
}

std::uint64_t left_in_groups() {
  std::ifstream groups("/proc/self/cgroup");
  std::uint64_t least = kUnlimited;
  for (std::string line; std::getline(groups, line);) {
    const fs::path group = fs::path(line.substr(line.find('/') + 1)).relative_path();
    if (line.starts_with("0::")) {
      least = std::min(least, left_in_group("/sys/fs/cgroup", group, "memory.max", "memory.current"));
    } else if (line.find(":memory:") != std::string::npos) {
      least = std::min(least, left_in_group("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes",
                                            "memory.usage_in_bytes"));
    }
  }
  return least;
}

std::string size_text(std::uint64_t bytes) {
  const double megabytes = static_cast<double>(bytes) / 1e6;
  return megabytes < 1000 ? fmt::format("{:.0f} MB", megabytes) : fmt::format("{:.1f} GB", megabytes / 1000);
}

}  // namespace

void require_memory(std::uint64_t bytes, std::string_view what) {
  if (bytes <= kAlwaysFits) return;
  const std::uint64_t available = std::min({left_on_machine(), left_in_address_space(), left_in_groups()});
  if (bytes <= available) return;
  throw InputError(
      fmt::format("{} would need {} of memory, and only {} is available; make the job smaller or give it "
                  "more memory",
                  what, size_text(bytes), size_text(available)));
}

void release_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace amble
