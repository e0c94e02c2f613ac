#ifdef __APPLE__

#include <fcntl.h>
#include <mach/mach.h>
#include <malloc/malloc.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <numeric>
#include <thread>

#include "base/system.h"

namespace amble::system {
namespace {

task_vm_info_data_t own_memory() {
  task_vm_info_data_t info = {};
  mach_msg_type_number_t count = TASK_VM_INFO_COUNT;
  task_info(mach_task_self(), TASK_VM_INFO, reinterpret_cast<task_info_t>(&info), &count);
  return info;
}

}  // namespace

std::string machine_id() {
  std::array<char, 64> id = {};
  std::size_t size = id.size() - 1;
  sysctlbyname("kern.bootsessionuuid", id.data(), &size, nullptr, 0);
  return id.data();
}

// macOS compresses and swaps other programs' memory as needed, so only this process's own counts as used.
std::vector<Allowance> memory_allowances() {
  std::uint64_t installed = 0;
  std::size_t size = sizeof installed;
  if (sysctlbyname("hw.memsize", &installed, &size, nullptr, 0) != 0) return {};
  return {{0, left_of(installed, own_memory().phys_footprint)}};
}

std::vector<Allowance> processor_allowances() {
  return {};
}

std::uint64_t mapped_bytes() {
  return own_memory().virtual_size;
}

std::vector<int> own_cores() {
  std::vector<int> cores(std::thread::hardware_concurrency());
  std::iota(cores.begin(), cores.end(), 0);
  return cores;
}

void run_on(const std::vector<int>& /*cores*/) {}

void prefer_huge_pages(void* /*pages*/, std::size_t /*bytes*/) {}

bool move_pages(void* /*from*/, std::size_t /*bytes*/, void* /*to*/) {
  return false;
}

void discard_pages(void* pages, std::size_t bytes) {
  madvise(pages, bytes, MADV_FREE);
}

void share_one_heap() {}

void trim_heap() {
  malloc_zone_pressure_relief(nullptr, 0);
}

int open_nameless(const std::filesystem::path& /*folder*/, mode_t /*permissions*/) {
  return -1;
}

bool give_name(int /*file*/, const std::filesystem::path& /*name*/) {
  errno = ENOTSUP;
  return false;
}

bool reserve_room(int file, off_t bytes) {
  struct stat status {};
  if (fstat(file, &status) != 0 || status.st_size >= bytes) return true;
  fstore_t more = {F_ALLOCATEALL, F_PEOFPOSMODE, 0, bytes - status.st_size, 0};
  return fcntl(file, F_PREALLOCATE, &more) != -1 || (errno != ENOSPC && errno != EDQUOT);
}

// Here fsync leaves the data in the drive's own cache. It is all that some file systems offer.
bool flush_to_disk(int file) {
  return fcntl(file, F_FULLFSYNC) != -1 || fsync(file) == 0;
}

std::int64_t last_written(int file) {
  struct stat status {};
  return fstat(file, &status) == 0 ? status.st_mtimespec.tv_sec * 1'000'000'000 + status.st_mtimespec.tv_nsec
                                   : 0;
}

void start_flush(int /*file*/) {}

}  // namespace amble::system

#endif
