#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "amble/graph.h"
#include "amble/matrix.h"
#include "amble/model.h"

// Checkpoints. These functions use the threads of the caller's with_threads().

namespace amble {

struct State {
  Parameters parameters;
  std::map<std::string, std::string> metadata;
};

/// Atomic, and never cancelled. Throws Error, and keeps the earlier file, if a value is not finite. The
/// metadata may be any bytes.
void save_state(const std::filesystem::path& path, const Parameters& parameters,
                const std::map<std::string, std::string>& metadata);

/// Throws InputError for a file that is missing, damaged, newer or not a checkpoint. The shapes are the
/// caller's to check.
State load_state(const std::filesystem::path& path);

/// A hash of the whole content.
std::uint64_t fingerprint(const Graph& graph);
std::uint64_t fingerprint(const Matrix& matrix);

}  // namespace amble
