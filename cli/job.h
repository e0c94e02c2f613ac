#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "amble/collective.h"

namespace amble::cli {

struct Failure {
  int status = 0;
  std::string message;
};

/// Several ranks that run the command together. Only rank 0 prints and writes. When a rank fails, rank 0's
/// calls throw Cancelled, and the others are ended once it has said why.
class Job : public Collective {
 public:
  /// Returns the threads to use: those `asked` for or, for 0, this rank's share of its machine's cores. It
  /// may bind the calling thread, so it comes before any parallel work.
  virtual std::int64_t settle_threads(std::int64_t asked) = 0;
  /// Whether to give up for the sake of another rank that has failed. May be called from any thread.
  virtual bool is_lost() const = 0;
  /// For a rank that stops early, with its own failure unless it stops for another's. On rank 0 it returns
  /// the one to print. Elsewhere it returns only if rank 0 does not answer.
  virtual Failure settle(std::optional<Failure> own) = 0;
};

/// What the environment says of the launcher that started this process: mpirun, srun or their like.
struct Launch {
  /// The variable that holds this process's number.
  std::string rank_variable;
  bool several = false;

  /// Empty without a launcher, as in the script of a Slurm allocation.
  static std::optional<Launch> of_this_process();
};

}  // namespace amble::cli
