#pragma once

#include <cstdint>
#include <filesystem>

#include "io/stream/descriptor.h"

namespace amble {

/// An advisory lock on a file or a folder, for steps that take a moment. Where the file system has no locks,
/// or another program holds this one for long, as `flock FOLDER amble ...` does, the caller goes on without.
class FileLock {
 public:
  enum Kind : std::uint8_t { kShared, kExclusive };

  FileLock() = default;
  FileLock(const std::filesystem::path& path, Kind kind);

 private:
  Descriptor file_;
};

}  // namespace amble
