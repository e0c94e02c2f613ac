#include "io/stream/random_access.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <memory>

#include "base/memory.h"
#include "base/system.h"
#include "base/threads.h"
#include "io/stream/descriptor.h"

namespace amble {

RandomAccess RandomAccess::of_file(const std::filesystem::path& path) {
  const std::string name = path.string();
  const auto unreadable = [name] {
    return InputError(fmt::format("{}: cannot be read: {}", name, system_reason()));
  };
  const auto file = std::make_shared<Descriptor>(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file->is_open() || fstat(file->get(), &status) != 0) throw unreadable();
  const auto read = [=](std::uint64_t offset, std::span<char> into) {
    while (!into.empty()) {
      const ssize_t count = pread(file->get(), into.data(), into.size(), static_cast<off_t>(offset));
      if (count < 0 && errno == EINTR) continue;
      if (count <= 0) throw count == 0 ? changed_while_open(name) : unreadable();
      into = into.subspan(static_cast<std::size_t>(count));
      offset += static_cast<std::uint64_t>(count);
    }
  };
  const auto has_changed = [file, opened = system::last_written(file->get())] {
    return system::last_written(file->get()) != opened;
  };
  return {name, static_cast<std::uint64_t>(status.st_size), read, has_changed};
}

RandomAccess RandomAccess::of_memory(std::string name, std::string_view bytes) {
  return {std::move(name), bytes.size(), [bytes](std::uint64_t offset, std::span<char> into) {
            std::ranges::copy(bytes.substr(offset, into.size()), into.begin());
          }};
}

InputError changed_while_open(const std::string& name) {
  return InputError{
      fmt::format("{}: the file was overwritten while it was open. Open it again. To replace a file that is "
                  "in use, write "
                  "the new one beside it and rename it.",
                  name)};
}

Matrix read_matrix(const StoredArray<float>& array) {
  // Several huge pages a task, so that no two threads wait for the same one to be cleared.
  constexpr std::size_t kNumbersPerTask = std::size_t{2} << 20U;
  constexpr std::size_t kNumbersInCache = std::size_t{64} << 10U;
  require_memory(array.shape[0] * array.shape[1] * sizeof(float), "the table of vectors");
  Matrix matrix(array.shape[0], array.shape[1]);
  parallel_blocks(matrix.size(), kNumbersPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end; at += kNumbersInCache)
      array.read(at, matrix.values().subspan(at, std::min(kNumbersInCache, end - at)));
  });
  return matrix;
}

}  // namespace amble
