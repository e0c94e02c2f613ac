#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "io/stream/stretch.h"

namespace amble {

/// The bytes of a file, a pipe or standard input ("-"), read once from the start. gzip and zstd are unpacked
/// whatever the file's name, and a cut or damaged stream throws InputError.
class ByteSource {
 public:
  /// `cancelled` is Control's: it ends the wait for a pipe that sends nothing.
  explicit ByteSource(const std::filesystem::path& path, std::function<bool()> cancelled = {});
  ByteSource(ByteSource&& other) noexcept;
  ~ByteSource();

  /// What messages call it.
  const std::string& name() const { return name_; }
  /// The next `count` bytes, or fewer at the end, which stay unread. Valid until the next call.
  std::string_view peek(std::size_t count);
  /// Fills `bytes`, and returns how many it wrote: fewer only at the end.
  std::size_t read(std::span<char> bytes);
  /// Reads what is left of a compressed stream, so that damage is reported and not its symptoms.
  void verify();

  /// Whether it is a file on a disk that is not compressed.
  bool can_cut() const;
  /// Leaves only a stretch of such a file, with each end moved on past the next line end that has not been
  /// read. A stretch from 0 goes on from where reading is. Returns whether it stops before the file does.
  bool cut(ByteStretch stretch);

  class Stream;

 private:
  std::string name_;
  std::unique_ptr<Stream> stream_;
  bool compressed_ = false;
};

/// The extension in lower case, less any of compression: ".csv" for "Edges.CSV.gz".
std::string content_extension(const std::filesystem::path& path);

}  // namespace amble
