#include "job.h"

#include <absl/strings/numbers.h>

#include <array>
#include <cstdlib>
#include <utility>

namespace amble::cli {
namespace {

std::optional<int> number_in(const char* variable) {
  const char* text = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): amble never sets one
  int number = 0;
  return text != nullptr && absl::SimpleAtoi(text, &number) ? std::optional(number) : std::nullopt;
}

}  // namespace

std::optional<Launch> Launch::of_this_process() {
  // `srun --pty` gives one task a shell, and what is typed there runs alone.
  const char* tasks = number_in("SLURM_PTY_PORT") ? "" : "SLURM_STEP_NUM_TASKS";
  // mpirun is first, since under Slurm it uses srun to start one helper on each machine.
  const std::array<std::pair<const char*, const char*>, 3> launchers = {
      {{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"}, {"PMI_SIZE", "PMI_RANK"}, {tasks, "SLURM_PROCID"}}};
  for (const auto& [size, rank] : launchers) {
    if (const auto ranks = number_in(size)) return Launch{rank, *ranks > 1};
  }
  // PMIx does not say how many there are.
  if (const auto rank = number_in("PMIX_RANK")) return Launch{"PMIX_RANK", *rank > 0};
  return std::nullopt;
}

}  // namespace amble::cli
