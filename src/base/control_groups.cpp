#include "base/control_groups.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <fstream>
#include <string>

namespace amble {
namespace {

namespace fs = std::filesystem;

// Containers see their groups under the same path, but not as the same inode.
std::uint64_t inode_of(const fs::path& folder) {
  struct stat status {};
  stat(folder.c_str(), &status);
  return status.st_ino;
}

std::uint64_t cached_bytes(const fs::path& group, const std::string& prefix) {
  return kernel_figure(group / "memory.stat", prefix + "inactive_file").value_or(0) +
         kernel_figure(group / "memory.stat", prefix + "active_file").value_or(0);
}

}  // namespace

std::optional<std::uint64_t> kernel_figure(const fs::path& file, std::string_view key) {
  std::ifstream words(file);
  for (std::string word; word != key && words >> word;) continue;
  std::uint64_t value = 0;
  return words >> value ? std::optional(value) : std::nullopt;
}

// A line is "4:cpu,cpuacct:/slurm/job_7" in version 1, and "0::/slurm/job_7" in version 2.
std::vector<fs::path> ControlGroups::folders(std::string_view controller) const {
  std::vector<fs::path> found;
  std::ifstream lines(membership_);
  for (std::string number, controllers, path; std::getline(lines, number, ':') &&
                                              std::getline(lines, controllers, ':') &&
                                              std::getline(lines, path);) {
    const bool listed =
        fmt::format(",{},", controllers).find(fmt::format(",{},", controller)) != std::string::npos;
    if (!listed && !controllers.empty()) continue;
    // A container may have its own group as the root, whatever the path says.
    for (fs::path group = fs::path(path).relative_path();; group = group.parent_path()) {
      found.push_back((listed ? mount_ / controller : mount_) / group);
      if (group.empty()) break;
    }
  }
  return found;
}

std::vector<Allowance> ControlGroups::memory() const {
  std::vector<Allowance> allowances;
  for (const fs::path& group : folders("memory")) {
    const auto add = [&](const char* limit_file, const char* usage_file, const char* prefix) {
      const auto limit = kernel_figure(group / limit_file);
      if (!limit) return;
      const std::uint64_t usage = kernel_figure(group / usage_file).value_or(0);
      allowances.push_back({inode_of(group), left_of(*limit, left_of(usage, cached_bytes(group, prefix)))});
    };
    add("memory.max", "memory.current", "");
    // In version 1 the usage includes the groups below, and of the counters only those with this prefix do.
    add("memory.limit_in_bytes", "memory.usage_in_bytes", "total_");
  }
  return allowances;
}

std::vector<Allowance> ControlGroups::processors() const {
  std::vector<Allowance> allowances;
  for (const fs::path& group : folders("cpu")) {
    // So many microseconds in each period. No limit is "max" in version 2, and -1 in version 1.
    std::int64_t quota = 0;
    std::int64_t period = 0;
    std::ifstream(group / "cpu.max") >> quota >> period;
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
    if (quota > 0 && period > 0) allowances.push_back({inode_of(group), kWholeCore * quota / period});
  }
  return allowances;
}

}  // namespace amble
