#pragma once

#include <cstdint>
#include <filesystem>

#include "amble/graph.h"
#include "io/model/model_parts.h"

// These functions use the threads of the caller's with_threads().

namespace amble {

/// Writes a checkpoint: atomic, and never cancelled. Throws Error, and keeps the earlier file, if a value is
/// not finite. The metadata may be any bytes.
void save_state(const std::filesystem::path& path, const TableSources& tables, const NamedArrays& arrays,
                const Metadata& metadata);

/// Throws InputError for a file that is missing, damaged, newer or not a checkpoint.
TensorReader open_state(const std::filesystem::path& path);

/// A hash of the whole content.
std::uint64_t fingerprint(const Graph& graph);

}  // namespace amble
