#include "cores.h"

#include <sched.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace amble::mpi {
namespace {

bool is_bound_by_default() {
  const auto is_set = [](const char* name) {
    return std::getenv(name) != nullptr;  // NOLINT(concurrency-mt-unsafe): nothing sets one any more
  };
  // What --bind-to, --map-by, --cpu-set and --rankfile leave.
  constexpr std::array kChoices = {"OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_rmaps_base_mapping_policy",
                                   "OMPI_MCA_hwloc_base_cpu_set", "OMPI_MCA_hwloc_base_cpu_list",
                                   "OMPI_MCA_orte_rankfile"};
  return is_set("OMPI_MCA_orte_bound_at_launch") && std::ranges::none_of(kChoices, is_set);
}

cpu_set_t own_cores() {
  cpu_set_t cores = {};
  sched_getaffinity(0, sizeof cores, &cores);
  return cores;
}

void run_on(const cpu_set_t& cores) {
  sched_setaffinity(0, sizeof cores, &cores);
}

// For each core, how many of the machine's ranks may run on it.
std::vector<int> users_of_cores(MPI_Comm machine) {
  const cpu_set_t own = own_cores();
  std::vector<int> users(CPU_SETSIZE);
  for (std::size_t core = 0; core < users.size(); ++core) users[core] = CPU_ISSET(core, &own) ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, users.data(), CPU_SETSIZE, MPI_INT, MPI_SUM, machine);
  return users;
}

void unbind_if_cores_idle(const std::vector<int>& users) {
  const cpu_set_t bound = own_cores();
  // The kernel narrows this to the cores of the job's control group.
  cpu_set_t all;
  std::memset(&all, 0xFF, sizeof all);
  run_on(all);
  all = own_cores();
  if (CPU_SETSIZE - std::ranges::count(users, 0) >= CPU_COUNT(&all)) run_on(bound);
}

}  // namespace

std::int64_t claim_cores(MPI_Comm machine) {
  std::vector<int> users = users_of_cores(machine);
  if (is_bound_by_default()) unbind_if_cores_idle(users);
  users = users_of_cores(machine);

  const cpu_set_t own = own_cores();
  double share = 0;
  for (std::size_t core = 0; core < users.size(); ++core) {
    if (CPU_ISSET(core, &own)) share += 1.0 / users[core];
  }
  return std::max<std::int64_t>(1, std::llround(std::floor(share + 1e-6)));
}

}  // namespace amble::mpi
