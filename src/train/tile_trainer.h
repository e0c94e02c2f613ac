#pragma once

#include <absl/functional/function_ref.h>

#include <array>
#include <string>

#include "train/run.h"
#include "train/tile_batch.h"

namespace amble {

/// Where a task puts its work items. It stays one item behind, so that an item's rows arrive from memory
/// while the one before is being worked on.
class alignas(64) TileQueue {
 public:
  explicit TileQueue(Matrix& padding) : batches_{TileBatch(padding), TileBatch(padding)} {}

  void open(GradientLog& log, std::uint64_t first_item);
  /// An empty batch for the next item, valid until the next call. Every item takes exactly one.
  TileBatch& next();
  /// Finishes the items, and returns the loss of those that are sampled for it, in whole millionths: integers
  /// add up to the same total however the items were shared out.
  std::array<std::int64_t, 2> close();

 private:
  void advance();

  std::array<TileBatch, 2> batches_;
  GradientLog* log_ = nullptr;
  std::uint64_t first_item_ = 0;
  std::uint64_t taken_ = 0;
  std::array<std::int64_t, 2> loss_ = {};
};

/// Stochastic gradient descent over numbered work items, with a rate that falls linearly.
struct TileTraining {
  /// Of the stage and of its loss.
  std::string name;
  std::string unit;
  std::uint64_t items;
  /// What one item counts for in the progress report.
  std::uint64_t units_per_item;
  /// Must not depend on the thread count, since it changes the result.
  std::uint64_t items_per_round;
  double epochs;
  std::size_t width;
  /// At the start.
  kernels::StepRule rule;
};

/// Trains in rounds. First the items read the frozen tables and log their gradients, then each row takes one
/// bounded step along its total. `fill(begin, end, queue)` lays out those items, and is called in parallel.
void train_tiles(Run& run, const TileTraining& training,
                 absl::FunctionRef<void(std::uint64_t, std::uint64_t, TileQueue&)> fill);

}  // namespace amble
