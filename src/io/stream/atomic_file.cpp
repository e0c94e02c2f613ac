#include "io/stream/atomic_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <cstdio>
#include <random>
#include <set>
#include <vector>

#include "amble/error.h"
#include "amble/files.h"
#include "base/shown.h"
#include "base/system.h"

namespace amble {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kEveryone = 0666;
constexpr mode_t kOwnerOnly = 0600;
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

fs::path spare_name_in(const fs::path& folder) {
  std::random_device entropy;
  return folder / fmt::format(".amble-{:08x}{:08x}.tmp", entropy(), entropy());
}

/// A new name survives a power cut only once its folder is on the disk. Some file systems cannot do this, and
/// the file is in place by now, so a failure is no error.
void sync_folder(const fs::path& folder) {
  const Descriptor entries(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (entries.is_open()) fsync(entries.get());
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
  terminal_ = isatty(file_.get()) != 0;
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
  struct stat earlier {};
  const bool replaces = stat(target_.c_str(), &earlier) == 0;
  open_temporary_in(folder, kEveryone);
  if (!replaces) return;
  if (file_.is_open()) {
    fchmod(file_.get(), earlier.st_mode & ACCESSPERMS);
  } else if (errno == EACCES || errno == EPERM || errno == EROFS) {
    // Only the file itself may be written, as when it is mounted into a read-only container.
    beside_target_ = false;
    open_temporary_in(fs::temp_directory_path(ignored), kOwnerOnly);
    if (!file_.is_open()) {
      throw unwritable(path_, "no new file can be made in its folder, or in the folder that TMPDIR names");
    }
  }
}

void AtomicFile::open_temporary_in(const fs::path& folder, mode_t permissions) {
  file_ = Descriptor(system::open_nameless(folder, permissions));
  if (file_.is_open()) return;
  // macOS and NFS have no nameless files.
  temporary_ = spare_name_in(folder);
  file_ = Descriptor(open(temporary_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, permissions));
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  if (terminal_) return write_to(file_, printable_lines(bytes));
  write_to(file_, bytes);
  // The disk then works while we do, and commit() has little left to wait for.
  const bool large = bytes.size() >= std::size_t{256} << 10U;
  if (large && !target_.empty()) system::start_flush(file_.get());
}

void AtomicFile::write_to(const Descriptor& file, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file.get(), bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) fail();
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void AtomicFile::rewrite(std::uint64_t offset, std::string_view bytes) {
  if (lseek(file_.get(), static_cast<off_t>(offset), SEEK_SET) < 0) fail();
  write(bytes);
  if (lseek(file_.get(), 0, SEEK_END) < 0) fail();
}

void AtomicFile::commit_together(std::initializer_list<AtomicFile*> files) {
  std::vector<AtomicFile*> pending(files);
  std::erase_if(pending, [](const AtomicFile* file) { return file->target_.empty(); });
  if (pending.empty()) return;
  // All that takes time or room comes first, while the earlier files are intact.
  std::set<fs::path> folders;
  for (const AtomicFile* file : pending) {
    if (!system::flush_to_disk(file->file_.get())) file->fail();
    folders.insert(file->target_.parent_path());
  }
  FileLock lock;
  if (pending.size() > 1) lock = FileLock(pending.front()->target_.parent_path(), FileLock::kExclusive);
  for (AtomicFile* file : pending) {
    // Only rename can replace a file, and it needs a name to start from.
    if (!file->beside_target_ || !file->temporary_.empty()) continue;
    file->temporary_ = spare_name_in(file->target_.parent_path());
    if (!system::give_name(file->file_.get(), file->temporary_)) file->fail();
  }
  for (AtomicFile* file : std::span(pending).subspan(1)) file->remove_earlier();
  for (AtomicFile* file : pending) file->publish();
  lock = FileLock();
  for (const fs::path& folder : folders) sync_folder(folder);
}

void AtomicFile::remove_earlier() {
  // What cannot be removed, such as a mount point, is emptied.
  if (unlink(target_.c_str()) != 0 && errno != ENOENT && truncate(target_.c_str(), 0) != 0) fail();
  earlier_is_intact_ = false;
}

void AtomicFile::publish() {
  if (!beside_target_) return overwrite();
  if (std::rename(temporary_.c_str(), target_.c_str()) == 0) return temporary_.clear();
  // A mount point, or another user's file in a folder such as /tmp.
  if (errno != EBUSY && errno != EXDEV && errno != EPERM && errno != EACCES) fail();
  overwrite();
}

void AtomicFile::overwrite() {
  constexpr std::size_t kPieceBytes = std::size_t{1} << 20U;
  const FileLock lock(target_, FileLock::kExclusive);
  const Descriptor target(open(target_.c_str(), O_WRONLY | O_CLOEXEC));
  if (!target.is_open()) fail();
  // A lack of room shows before the earlier content is given up.
  if (!system::reserve_room(target.get(), lseek(file_.get(), 0, SEEK_END))) fail();
  // Emptied first, so that a kill leaves a file that is cut short, and not one that is half new and half old.
  if (ftruncate(target.get(), 0) != 0) fail();
  earlier_is_intact_ = false;
  std::string piece(kPieceBytes, '\0');
  off_t done = 0;
  while (const ssize_t count = pread(file_.get(), piece.data(), piece.size(), done)) {
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail();
    write_to(target, {piece.data(), static_cast<std::size_t>(count)});
    done += count;
  }
  if (!system::flush_to_disk(target.get())) fail();
}

void AtomicFile::fail() const {
  const std::string reason = system_reason();
  const bool unchanged = !target_.empty() && earlier_is_intact_;
  throw WriteError(fmt::format("{}: writing failed: {}.{}", path_.string(), reason,
                               unchanged ? " Any earlier file of that name is unchanged." : ""));
}

FileLock lock_against_commits(const fs::path& path) {
  std::error_code ignored;
  return {fs::weakly_canonical(fs::absolute(path, ignored), ignored).parent_path(), FileLock::kShared};
}

std::optional<std::string> failure_to_write(absl::FunctionRef<void()> write) {
  try {
    write();
  } catch (const WriteError& error) {
    return error.what();
  } catch (const InputError& error) {  // The path was checked earlier, but its folder may be gone by now.
    return error.what();
  }
  return std::nullopt;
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
