#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "amble/collective.h"
#include "amble/message.h"

namespace amble {

/// Throws InputError, with the figure needed and the figure available, if `bytes` more would not fit in what
/// the process may use: its control group, its address space limit, the machine. `what` is the subject of
/// the message: "the vector table".
void require_memory(std::uint64_t bytes, std::string_view what);

/// The same for each of several `ranks`, which all call it and may share a machine or a control group. Null
/// stands for a process that is alone. The message ends with the `remedy`.
void require_shared_memory(std::uint64_t bytes, std::string_view what, const Message& remedy,
                           Collective* ranks);

/// For values that are read once, from the first on: gives back what it can of the pages before `end`, of
/// which those before `begin` have been offered already. They are not to be read again.
void release_pages(std::span<float> values, std::size_t begin, std::size_t end);

/// Gives the heap's free pages back to the system, after a stage that needed much scratch space.
void release_free_memory();

}  // namespace amble
