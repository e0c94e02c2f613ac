#pragma once

#include <functional>
#include <string>

#include "train/run.h"
#include "train/tiles/gradient_phase.h"

namespace amble {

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
  /// Of every table that the items touch.
  RowLayout layout;
  /// At the start.
  kernels::StepRule rule;
  /// If set, it is called as each round starts, on the calling thread, with the round's items.
  std::function<void(std::uint64_t begin, std::uint64_t end)> prepare;
};

/// Trains in rounds. First the items read the frozen tables and log their gradients, then each row takes one
/// bounded step along its total.
void train_tiles(Run& run, const TileTraining& training, FillItems fill);

/// The size of a round's work.
struct RoundSize {
  std::uint64_t items;
  std::uint64_t inputs_per_item;
  /// On average, with the inputs.
  std::uint64_t rows_per_item;
  /// Of the widest window.
  std::uint64_t reach;
};

/// The most that train_tiles() holds besides the tables.
std::uint64_t tile_training_bytes(const RoundSize& round, const RowLayout& layout, const Collective* ranks);

}  // namespace amble
