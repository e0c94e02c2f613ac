#pragma once

#include <absl/functional/function_ref.h>

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "io/stream/descriptor.h"
#include "io/stream/file_lock.h"

namespace amble {

/// A file that appears at commit(), whole, and until then leaves whatever has its name untouched. On Linux it
/// has no name while it is written, so even a kill leaves nothing behind. A symbolic link is written through.
/// A file that can be written but not replaced, such as a mount point, is overwritten at commit().
/// "-", a pipe or a device is written as it comes.
class AtomicFile {
 public:
  /// Throws InputError if the path cannot be written.
  explicit AtomicFile(std::filesystem::path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  AtomicFile(AtomicFile&&) = delete;
  AtomicFile& operator=(AtomicFile&&) = delete;
  ~AtomicFile();

  const std::filesystem::path& path() const { return path_; }
  bool is_terminal() const { return terminal_; }

  /// Unbuffered: give it large pieces. A terminal gets no control character but tabs and line feeds.
  void write(std::string_view bytes);
  bool can_rewrite() const { return !target_.empty(); }
  /// Writes at any place, even past the end.
  void rewrite(std::uint64_t offset, std::string_view bytes);
  void commit() { commit_together({this}); }

  /// Commits files of one folder that belong together. A new one never lies beside an earlier one, or beside
  /// another process's: all but the first are removed before any is replaced, and all under one lock. So a
  /// kill can only leave a file missing, which its reader notices.
  static void commit_together(std::initializer_list<AtomicFile*> files);

 private:
  void open_temporary();
  void open_temporary_in(const std::filesystem::path& folder, mode_t permissions);
  void write_to(const Descriptor& file, std::string_view bytes) const;
  void remove_earlier();
  void publish();
  void overwrite();
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  /// What path_ leads to; empty for a stream.
  std::filesystem::path target_;
  /// Empty while the file has no name.
  std::filesystem::path temporary_;
  Descriptor file_;
  bool terminal_ = false;
  /// Whether the temporary file is in the target's folder, from where it can be renamed.
  bool beside_target_ = true;
  bool earlier_is_intact_ = true;
};

/// Whether AtomicFile would write to this path as it comes.
bool is_stream(const std::filesystem::path& path);

/// Holds off commit_together() while a reader opens this file and those that belong to it.
FileLock lock_against_commits(const std::filesystem::path& path);

/// Runs `write`. Returns the message if it failed for its path or its disk; any other failure passes through.
std::optional<std::string> failure_to_write(absl::FunctionRef<void()> write);

}  // namespace amble
