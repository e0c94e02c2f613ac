#pragma once

#include <filesystem>
#include <map>

#include "job.h"
#include "usage.h"

namespace amble::cli {

/// Keeps the separate tasks of one launcher, as under `srun -n 4 script.sh`, from working on the same output.
/// A task cannot see the others' arguments, so it locks a hidden file beside each of its outputs while it
/// runs. Where that cannot be done it goes on without: every output still appears whole.
class OutputClaims {
 public:
  OutputClaims() = default;
  OutputClaims(const OutputClaims&) = delete;
  OutputClaims& operator=(const OutputClaims&) = delete;
  ~OutputClaims();

  /// Claims the outputs of a command whose options are set. Throws InputError if another task has one.
  void claim(const Usage& usage, const Launch& launch);

 private:
  void claim(const Option& option, const Launch& launch);

  /// The descriptor of each locked file.
  std::map<std::filesystem::path, int> locks_;
};

}  // namespace amble::cli
