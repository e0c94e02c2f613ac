#include "io/stream/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>

#include <chrono>
#include <thread>

namespace amble {

FileLock::FileLock(const std::filesystem::path& path, Kind kind)
    : file_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 10s;
  const int operation = (kind == kShared ? LOCK_SH : LOCK_EX) | LOCK_NB;
  while (flock(file_.get(), operation) != 0 && errno == EWOULDBLOCK &&
         std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(1ms);
  }
}

}  // namespace amble
