#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "amble/validation.h"

namespace amble {

/// Whether they rise from 0 to `total`.
bool are_offsets(std::span<const std::uint64_t> offsets, std::uint64_t total);

/// The first rule of Graph that it breaks, or nothing. One pass over its arrays, on the threads of the
/// caller's with_threads(), and no memory.
std::string_view broken_rule(const Graph& graph);

}  // namespace amble
