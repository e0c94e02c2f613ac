#ifdef __linux__

#include <fcntl.h>
#include <malloc.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <mutex>

#include "base/control_groups.h"
#include "base/system.h"

namespace amble::system {
namespace {

ControlGroups own_groups() {
  return {"/proc/self/cgroup", "/sys/fs/cgroup"};
}

}  // namespace

std::string machine_id() {
  std::string id;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> id;
  return id;
}

std::vector<Allowance> memory_allowances() {
  std::vector<Allowance> allowances = own_groups().memory();
  if (const auto kilobytes = kernel_figure("/proc/meminfo", "MemAvailable:"))
    allowances.push_back({0, (*kilobytes + kernel_figure("/proc/meminfo", "SwapFree:").value_or(0)) * 1024});
  return allowances;
}

std::vector<Allowance> processor_allowances() {
  return own_groups().processors();
}

std::uint64_t mapped_bytes() {
  return kernel_figure("/proc/self/status", "VmSize:").value_or(0) * 1024;
}

std::vector<int> own_cores() {
  cpu_set_t set = {};
  sched_getaffinity(0, sizeof set, &set);
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &set)) cores.push_back(core);
  }
  return cores;
}

void run_on(const std::vector<int>& cores) {
  cpu_set_t set = {};
  // The kernel narrows this to the cores of the control group.
  if (cores.empty()) std::memset(&set, 0xFF, sizeof set);
  for (const int core : cores) CPU_SET(core, &set);
  sched_setaffinity(0, sizeof set, &set);
}

void prefer_huge_pages(void* pages, std::size_t bytes) {
  madvise(pages, bytes, MADV_HUGEPAGE);
}

bool move_pages(void* from, std::size_t bytes, void* to) {
  // MREMAP_DONTUNMAP, which the headers of a portable build are too old to name. Linux before 5.7 refuses it.
  constexpr int kKeepMapped = 4;
  return mremap(from, bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED | kKeepMapped, to) != MAP_FAILED;
}

void discard_pages(void* pages, std::size_t bytes) {
  madvise(pages, bytes, MADV_DONTNEED);
}

void share_one_heap() {
#ifdef __GLIBC__
  // NOLINTBEGIN(concurrency-mt-unsafe): glibc locks the heap for both
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  // NOLINTEND(concurrency-mt-unsafe)
#endif
}

void trim_heap() {
#ifdef __GLIBC__
  // Where another allocator serves the process, the first call sets up glibc's heap, and takes no lock for
  // it.
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  malloc_trim(0);
#endif
}

int open_nameless(const std::filesystem::path& folder, mode_t permissions) {
  // Such a file can only be given a name through /proc.
  if (access("/proc/self/fd", F_OK) != 0) return -1;
  return open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, permissions);
}

bool give_name(int file, const std::filesystem::path& name) {
  const std::string source = "/proc/self/fd/" + std::to_string(file);
  return linkat(AT_FDCWD, source.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

bool reserve_room(int file, off_t bytes) {
  return fallocate(file, FALLOC_FL_KEEP_SIZE, 0, bytes) == 0 || (errno != ENOSPC && errno != EDQUOT);
}

bool flush_to_disk(int file) {
  return fsync(file) == 0;
}

std::int64_t last_written(int file) {
  struct stat status {};
  return fstat(file, &status) == 0 ? status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec : 0;
}

void start_flush(int file) {
  sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE);
}

}  // namespace amble::system

#endif
