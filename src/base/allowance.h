#pragma once

#include <cstdint>
#include <limits>
#include <vector>

namespace amble {

class Collective;

inline constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();

/// Processor time is counted in thousandths of a core.
inline constexpr std::uint64_t kWholeCore = 1000;

/// Memory or processor time that several processes may draw on.
struct Allowance {
  /// The same for all of them, and for no other allowance of the machine.
  std::uint64_t id;
  std::uint64_t left;
};

/// What is left of a limit.
inline std::uint64_t left_of(std::uint64_t limit, std::uint64_t used) {
  return used < limit ? limit - used : 0;
}

/// The threads that use up so much processor time.
inline std::uint64_t threads_for(std::uint64_t time) {
  return left_of(time, 1) / kWholeCore + 1;
}

/// The most that this process can take, when each allowance is split evenly among the `ranks` that draw on
/// it. All ranks call it; null stands for a process that is alone.
std::uint64_t own_share(std::vector<Allowance> allowances, Collective* ranks);

}  // namespace amble
