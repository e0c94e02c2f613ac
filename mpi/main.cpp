#include <vector>

#include "cli.h"
#include "mpi_job.h"

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (!amble::cli::Launch::of_this_process()) return amble::cli::run(words);
  amble::mpi::MpiJob job;
  return job.end(amble::cli::run(words, amble::frontend::Storage(), {}, job.size() > 1 ? &job : nullptr));
}
