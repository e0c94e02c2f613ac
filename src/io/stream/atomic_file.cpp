#include "io/stream/atomic_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <cstdio>
#include <random>

#include "amble/error.h"
#include "amble/files.h"

namespace amble {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kEveryone = 0666;
constexpr int kMostLinks = 40;

InputError unwritable(const fs::path& path, std::string_view reason) {
  return InputError{fmt::format("{}: cannot be written: {}. Choose another path.", path.string(), reason)};
}

bool is_standard_output(const fs::path& path) {
  return path == "-" || path == "/dev/stdout";
}

// Unlike fs::canonical, this follows a link to a file that does not exist yet.
fs::path followed(const fs::path& path) {
  std::error_code ignored;
  fs::path target = fs::absolute(path, ignored);
  for (int links = 0; fs::is_symlink(target, ignored); ++links) {
    if (links == kMostLinks) throw unwritable(path, "its symbolic links form a loop");
    target = target.parent_path() / fs::read_symlink(target, ignored);
  }
  return target;
}

fs::path spare_name_beside(const fs::path& target) {
  std::random_device entropy;
  return target.parent_path() / fmt::format(".amble-{:08x}{:08x}.tmp", entropy(), entropy());
}

}  // namespace

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  // An inherited descriptor may lead to a regular file, which its owner expects to stay the same file.
  return is_standard_output(path) || path == "/dev/stderr" || path.parent_path() == "/dev/fd" ||
         fs::is_other(path, ignored);
}

AtomicFile::AtomicFile(fs::path path) : path_(std::move(path)) {
  if (is_standard_output(path_)) {
    file_ = Descriptor(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
  } else if (is_stream(path_)) {
    file_ = Descriptor(open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  } else {
    open_temporary();
  }
  if (!file_.is_open()) throw unwritable(path_, system_reason());
}

void AtomicFile::open_temporary() {
  if (path_.empty()) throw InputError("the name of the output file is empty");
  target_ = followed(path_);
  const fs::path folder = target_.parent_path();
  std::error_code ignored;
  if (fs::is_directory(target_, ignored)) throw unwritable(path_, "it is a folder");
  if (!fs::exists(folder, ignored)) {
    throw unwritable(path_, fmt::format("the folder {} does not exist", folder.string()));
  }
  if (access(target_.c_str(), W_OK) != 0 && errno != ENOENT) throw unwritable(path_, system_reason());
#ifdef O_TMPFILE
  // Such a file can only be given a name through /proc.
  if (fs::exists("/proc/self/fd", ignored)) {
    file_ = Descriptor(open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kEveryone));
  }
#endif
  if (!file_.is_open()) {  // NFS, for one, has no nameless files.
    temporary_ = spare_name_beside(target_);
    file_ = Descriptor(open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kEveryone));
  }
  if (struct stat earlier{}; file_.is_open() && stat(target_.c_str(), &earlier) == 0) {
    fchmod(file_.get(), earlier.st_mode & ACCESSPERMS);
  }
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  [[maybe_unused]] const bool large = bytes.size() >= std::size_t{256} << 10U;
  while (!bytes.empty()) {
    const ssize_t written = ::write(file_.get(), bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) fail();
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
#ifdef SYNC_FILE_RANGE_WRITE
  // The disk then works while we do, and sync() has little left to wait for.
  if (large && !target_.empty()) sync_file_range(file_.get(), 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
}

void AtomicFile::rewrite(std::uint64_t offset, std::string_view bytes) {
  if (lseek(file_.get(), static_cast<off_t>(offset), SEEK_SET) < 0) fail();
  write(bytes);
  if (lseek(file_.get(), 0, SEEK_END) < 0) fail();
}

void AtomicFile::sync() {
  if (!target_.empty() && fsync(file_.get()) != 0) fail();
}

bool AtomicFile::link_as(const fs::path& name) const {
  const std::string source = fmt::format("/proc/self/fd/{}", file_.get());
  return linkat(AT_FDCWD, source.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void AtomicFile::commit() {
  if (target_.empty()) return;
  sync();
  if (temporary_.empty()) {
    if (link_as(target_)) return;
    // Only rename can replace a file, and it needs a name to start from.
    temporary_ = spare_name_beside(target_);
    if (!link_as(temporary_)) fail();
  }
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  temporary_.clear();
}

void AtomicFile::fail() const {
  const std::string reason = system_reason();
  throw Error(fmt::format("{}: writing failed: {}.{}", path_.string(), reason,
                          target_.empty() ? "" : " Any earlier file of that name is unchanged."));
}

void check_output(const fs::path& path, std::span<const fs::path> inputs) {
  // Opening a named pipe would wait for its reader, and closing it would end the reader's input.
  if (is_stream(path)) return;
  for (const fs::path& input : inputs) {
    std::error_code ignored;
    const bool same = fs::equivalent(path, input == "-" ? "/dev/stdin" : input, ignored) ||
                      (!input.empty() && fs::weakly_canonical(followed(path), ignored) ==
                                             fs::weakly_canonical(fs::absolute(input, ignored), ignored));
    if (same) throw unwritable(path, fmt::format("that would overwrite {}", input.string()));
  }
  const AtomicFile trial(path);
}

void save_text(std::string_view text, const fs::path& path) {
  AtomicFile file(path);
  file.write(text);
  file.commit();
}

}  // namespace amble
