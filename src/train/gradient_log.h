#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <span>
#include <vector>

#include "amble/array.h"
#include "kernels/steps.h"

namespace amble {

/// The gradients that one task writes while the tables are frozen, each for a row known by its address.
class alignas(64) GradientLog {
 public:
  /// The most that a round holds to log and sort so many gradients of so many words for each task.
  static std::uint64_t bytes(std::uint64_t tasks, std::uint64_t rows, std::uint64_t words);

  /// Empties it, for gradients of this many words each.
  void reset(std::size_t words);
  /// Room for one gradient after another, for these rows; valid until the next call. A gradient for
  /// `ignored` is written but never applied.
  std::uint32_t* append(std::span<float* const> rows, const float* ignored = nullptr);
  /// Ends the task's writing. `shards` is a power of two.
  void seal(std::size_t shards);

 private:
  friend class GradientSorter;
  struct Entry {
    float* row;
    const std::uint32_t* gradient;
  };

  std::size_t words_ = 0;
  Array<std::uint32_t> gradients_;
  /// One for each gradient; null where it is ignored.
  std::vector<float*> rows_;
  std::vector<Entry> by_shard_;
  std::vector<std::uint32_t> shard_starts_;
};

/// The second phase of a round: every row goes to one thread, with its gradients in the order in which a
/// single thread would have written them. So the result depends neither on the threads nor on the shards.
class GradientSorter {
 public:
  /// How many shards to seal the logs of a round with.
  static std::size_t shards_for(std::size_t tasks);

  /// Calls `apply` once for each shard, in parallel.
  void for_each_shard(std::span<const GradientLog> logs,
                      absl::FunctionRef<void(const kernels::RowGradients&)> apply);

 private:
  struct alignas(64) Scratch {
    std::vector<std::uint32_t> slots;
    std::vector<float*> rows;
    std::vector<std::uint32_t> starts;
    std::vector<std::uint32_t> row_of_entry;
    std::vector<const std::uint32_t*> gradients;
  };
  static kernels::RowGradients sort(std::span<const GradientLog> logs, std::size_t shard, Scratch& scratch);

  std::vector<Scratch> scratch_;
};

}  // namespace amble
