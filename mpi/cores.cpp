#include "cores.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <vector>

#include "base/system.h"

namespace amble::mpi {
namespace {

bool may_be_bound_by_default() {
  const auto is_set = [](const char* name) {
    return std::getenv(name) != nullptr;  // NOLINT(concurrency-mt-unsafe): nothing sets one any more
  };
  // What Open MPI 4 makes of --bind-to, --map-by, --cpu-set and --rankfile.
  constexpr std::array kChoices = {"OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_rmaps_base_mapping_policy",
                                   "OMPI_MCA_hwloc_base_cpu_set", "OMPI_MCA_hwloc_base_cpu_list",
                                   "OMPI_MCA_orte_rankfile"};
  // Open MPI 5 leaves no trace of its options. MPICH's launcher and srun bind only as they are told.
  return is_set("PRTE_LAUNCHED") ||
         (is_set("OMPI_MCA_orte_bound_at_launch") && std::ranges::none_of(kChoices, is_set));
}

// For each core, how many of the machine's ranks may run on it.
std::vector<int> users_of_cores(MPI_Comm machine) {
  const std::vector<int> own = system::own_cores();
  int cores = own.empty() ? 0 : own.back() + 1;
  MPI_Allreduce(MPI_IN_PLACE, &cores, 1, MPI_INT, MPI_MAX, machine);
  std::vector<int> users(cores);
  for (const int core : own) users[core] = 1;
  MPI_Allreduce(MPI_IN_PLACE, users.data(), cores, MPI_INT, MPI_SUM, machine);
  return users;
}

void unbind_if_cores_idle(const std::vector<int>& users) {
  const std::vector<int> bound = system::own_cores();
  system::run_on({});
  if (std::ssize(users) - std::ranges::count(users, 0) >= std::ssize(system::own_cores()))
    system::run_on(bound);
}

}  // namespace

std::int64_t claim_cores(MPI_Comm machine) {
  std::vector<int> users = users_of_cores(machine);
  if (may_be_bound_by_default()) unbind_if_cores_idle(users);
  users = users_of_cores(machine);

  double share = 0;
  for (const int core : system::own_cores()) share += 1.0 / users[core];
  return std::max<std::int64_t>(1, std::llround(std::floor(share + 1e-6)));
}

}  // namespace amble::mpi
