#pragma once

#include <absl/functional/function_ref.h>

#include <cmath>
#include <cstdint>
#include <memory>
#include <span>

#include "train/tiles/tile_batch.h"

namespace amble {

/// Where a task lays out its work items.
class TileQueue {
 public:
  virtual ~TileQueue() = default;
  /// An empty batch for the next item, valid until the next call. Every item takes exactly one.
  virtual TileBatch& next() = 0;
};

/// Lays out the items [begin, end). It is called in parallel.
using FillItems = absl::FunctionRef<void(std::uint64_t begin, std::uint64_t end, TileQueue& queue)>;

/// The loss of a sample of the items, in whole millionths: integers add up to the same total however the
/// items were shared out.
class alignas(64) SampledLoss {
 public:
  void add(std::uint64_t item, const TileBatch& batch, const kernels::Cells* scores) {
    if (item % kEvery != 0) return;
    const LossSum loss = batch.loss(scores);
    total_ += std::llround(loss.total * kScale);
    weight_ += std::llround(loss.weight * kScale);
  }
  /// Returns the sum of all, and empties them.
  static LossSum take(std::span<SampledLoss> losses) {
    SampledLoss sum;
    for (SampledLoss& loss : losses) {
      sum.total_ += loss.total_;
      sum.weight_ += loss.weight_;
      loss = {};
    }
    return {static_cast<double>(sum.total_), static_cast<double>(sum.weight_)};
  }

 private:
  static constexpr std::uint64_t kEvery = 16;
  static constexpr double kScale = 1e6;
  std::int64_t total_ = 0;
  std::int64_t weight_ = 0;
};

/// The first phase of a round: items read the frozen tables and write down their gradients.
class GradientPhase {
 public:
  virtual ~GradientPhase() = default;
  /// Returns the sealed logs of the items [begin, end), in order, valid until the next call. `losses` has one
  /// for each worker.
  virtual std::span<const GradientLog> run(std::uint64_t begin, std::uint64_t end, FillItems fill,
                                           std::span<SampledLoss> losses) = 0;
};

/// For a process that holds whole rows: each item is worked on as soon as the next is laid out.
std::unique_ptr<GradientPhase> whole_row_phase(const RowLayout& layout);

/// For a process that holds a slice of the columns: items go in waves, and one wave's scores are summed over
/// the ranks while the next is scored.
std::unique_ptr<GradientPhase> sliced_phase(const RowLayout& layout, Collective& ranks,
                                            std::size_t item_length);

/// The most items in one of its waves.
std::uint64_t wave_size(std::size_t threads, std::size_t item_length);

/// Enough items to overlap their cache misses, and few enough that idle threads find tasks to steal.
std::size_t items_per_task(std::size_t items);

}  // namespace amble
