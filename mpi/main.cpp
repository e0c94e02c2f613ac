#include <cstdio>
#include <vector>

#include "cli.h"
#include "mpi_job.h"

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const auto launch = amble::cli::Launch::of_this_process();
  if (!launch) return amble::cli::run(words);
  amble::mpi::MpiJob job;
  if (launch->several && job.size() == 1 && !words.empty() && words[0] == "train") {
    std::fputs(
        "amble: this process is one of several, but MPI does not reach the others. Start it with the mpirun "
        "of the MPI library that it was built with.\n",
        stderr);
    return job.end(2);
  }
  return job.end(amble::cli::run(words, amble::frontend::Storage(), {}, job.size() > 1 ? &job : nullptr));
}
