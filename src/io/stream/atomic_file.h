#pragma once

#include <filesystem>
#include <string_view>

#include "io/stream/descriptor.h"

namespace amble {

/// A file that appears at commit(), whole, and until then leaves whatever has its name untouched. It has no
/// name while it is written, so even a kill leaves nothing behind. A symbolic link is written through.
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

  /// Unbuffered: give it large pieces.
  void write(std::string_view bytes);
  bool can_rewrite() const { return !target_.empty(); }
  /// Replaces bytes that have been written.
  void rewrite(std::uint64_t offset, std::string_view bytes);
  /// Does all of commit() that takes time or room, so that several files can then appear together.
  void sync();
  void commit();

 private:
  void open_temporary();
  bool link_as(const std::filesystem::path& name) const;
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  /// What path_ leads to; empty for a stream.
  std::filesystem::path target_;
  /// Empty while the file has no name.
  std::filesystem::path temporary_;
  Descriptor file_;
};

/// Whether AtomicFile would write to this path as it comes.
bool is_stream(const std::filesystem::path& path);

}  // namespace amble
