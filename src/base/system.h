#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "base/allowance.h"

/// All that POSIX does not offer. system_linux.cpp and system_macos.cpp each define every function; where a
/// system has no such thing, the function does nothing or reports that it failed.
namespace amble::system {

/// The same for all processes of a machine, and for no other machine.
std::string machine_id();

/// The bytes left on the machine, and under each limit that this process shares with others.
std::vector<Allowance> memory_allowances();
/// The limits on this process's processor time, in thousandths of a core.
std::vector<Allowance> processor_allowances();
/// The bytes of address space in use.
std::uint64_t mapped_bytes();

/// The numbers of the cores that the calling thread may run on.
std::vector<int> own_cores();
/// Binds the calling thread, and those that it starts later, to the cores; with none, to all that it may
/// have.
void run_on(const std::vector<int>& cores);

void prefer_huge_pages(void* pages, std::size_t bytes);
/// Hands pages over to the mapping at `to` without a copy. The old range stays mapped, and empty.
bool move_pages(void* from, std::size_t bytes, void* to);
/// The pages stay mapped, and their content is lost.
void discard_pages(void* pages, std::size_t bytes);
/// Makes all threads use one heap, which maps each large block by itself.
void share_one_heap();
/// Gives the heap's free pages back.
void trim_heap();

/// The descriptor of a new file of the folder that has no name yet, or -1.
int open_nameless(const std::filesystem::path& folder, mode_t permissions);
/// For a file from open_nameless(). This and the next two set errno when they return false.
bool give_name(int file, const std::filesystem::path& name);
/// False only if the disk is known to have no room for a file of that size.
bool reserve_room(int file, off_t bytes);
/// Returns once the content would survive a power cut.
bool flush_to_disk(int file);
/// When the file was last written to, in nanoseconds; 0 if that is unknown.
std::int64_t last_written(int file);
/// Lets the disk begin on what has been written, without waiting for it.
void start_flush(int file);

}  // namespace amble::system
