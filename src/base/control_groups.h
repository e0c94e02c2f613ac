#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "base/allowance.h"

namespace amble {

/// The limits that Slurm, Docker and systemd set through Linux's control groups, of version 1 or 2: those of
/// the process's own group and of each above it. It only reads files, so a test can make up a system.
class ControlGroups {
 public:
  /// `membership` lists the process's groups, and `mount` is the folder that holds them all.
  ControlGroups(std::filesystem::path membership, std::filesystem::path mount)
      : membership_(std::move(membership)), mount_(std::move(mount)) {}

  /// In bytes. Cached files make way, so they do not count as used.
  std::vector<Allowance> memory() const;
  /// In thousandths of a core.
  std::vector<Allowance> processors() const;

 private:
  std::vector<std::filesystem::path> folders(std::string_view controller) const;

  std::filesystem::path membership_;
  std::filesystem::path mount_;
};

/// The number after the word `key` in one of the kernel's files, or its first if there is no key.
std::optional<std::uint64_t> kernel_figure(const std::filesystem::path& file, std::string_view key = {});

}  // namespace amble
