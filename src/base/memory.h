#pragma once

#include <cstdint>
#include <string_view>

namespace amble {

/// Throws InputError, with the figure needed and the figure available, if `bytes` more would not fit in what
/// the process may use: its control group, its address space limit, the machine. `what` is the subject of
/// the message: "the vector table".
void require_memory(std::uint64_t bytes, std::string_view what);

/// Gives the heap's free pages back to the system, after a stage that needed much scratch space.
void release_free_memory();

}  // namespace amble
