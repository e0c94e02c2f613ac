#pragma once

#include <cstddef>

namespace amble {

/// How many threads amble uses unless told: one for each core that the process may run on, but no more than
/// its quota of processor time keeps busy, as under `docker run --cpus`.
std::size_t default_threads();

}  // namespace amble
