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
/// stands for a process that is alone. The message ends with the `remedy`. `released` more bytes stay mapped
/// after release_pages(), and count only against a limit on the address space.
void require_shared_memory(std::uint64_t bytes, std::string_view what, const Message& remedy,
                           Collective* ranks, std::uint64_t released = 0);

/// What an Array or Matrix of so many bytes takes: a large one has whole huge pages.
std::uint64_t allocated_size(std::uint64_t bytes);

/// Under a limit on the address space, makes the process's threads share one heap that returns large blocks.
/// Otherwise each would reserve 64 MB or more, at a moment that no check can foresee.
void fit_heap_to_limit();

/// For values that are read once, from the first on: gives back what it can of the pages before `end`, of
/// which those before `begin` have been offered already. They are not to be read again.
void release_pages(std::span<std::byte> values, std::size_t begin, std::size_t end);
inline void release_pages(std::span<float> values, std::size_t begin, std::size_t end) {
  release_pages(std::as_writable_bytes(values), begin * sizeof(float), end * sizeof(float));
}

/// Gives the heap's free pages back to the system, after a stage that needed much scratch space.
void release_free_memory();

}  // namespace amble
