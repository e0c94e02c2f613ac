#pragma once

#include <mpi.h>

#include <cstdint>

namespace amble::mpi {

/// The number of threads that gives each core of this machine one, whichever ranks may run on it. Unless
/// told otherwise, mpirun binds each of one or two ranks to a single core; where that would leave cores idle,
/// this lifts the binding. All ranks of the `machine` call it, before they start a thread.
std::int64_t claim_cores(MPI_Comm machine);

}  // namespace amble::mpi
