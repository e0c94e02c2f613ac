#pragma once

#include <memory>
#include <span>
#include <string>

#include "amble/matrix.h"
#include "base/random.h"
#include "train/run.h"
#include "train/tiles/tile_batch.h"
#include "train/tiles/window.h"

namespace amble {

/// What a batch's inputs should predict, such as nodes or words, each at a position among the inputs.
/// Positions are in rising order.
struct Targets {
  std::span<const std::uint32_t> indices;
  std::span<const std::uint32_t> positions;
};

/// An approximation of skip-gram's softmax over all targets, as a sum of logistic losses on pairs of rows. It
/// borrows its table, and is safe to share between threads.
class TargetPredictor {
 public:
  virtual ~TargetPredictor() = default;
  /// Adds the tiles in which each input predicts each target within its window.
  virtual void predict(TileBatch& batch, const TileInputs& inputs, const Targets& targets,
                       const Window& window, Random& random) const = 0;
};

/// Negative sampling against the rows of `table`. Negatives are drawn by counts^0.75, from the target's class
/// if there are `classes`, which it borrows. Several groups of inputs share them, and for each input they
/// weigh `negatives` times as much as its targets.
std::unique_ptr<TargetPredictor> negative_sampling(Matrix& table, std::span<const float> counts,
                                                   float negatives,
                                                   std::span<const std::uint16_t> classes = {});

/// The same against the inputs' own table, where they are themselves the targets, one at each position.
/// A pair is then worked out once for both its ends, which halves the work and the memory.
std::unique_ptr<TargetPredictor> mutual_sampling(std::span<const float> counts, float negatives,
                                                 std::span<const std::uint16_t> classes = {});

/// Hierarchical softmax over a Huffman tree of `counts`, whose inner nodes are the run's table `name`. Of the
/// inner nodes far from the root, about `deep_share` are trained each time and weigh more, so the expected
/// loss is exact.
std::unique_ptr<TargetPredictor> hierarchical_softmax(Run& run, const std::string& name,
                                                      const RowLayout& layout,
                                                      std::span<const std::uint32_t> counts,
                                                      float deep_share);

/// About the most rows that one predict() of each adds to a batch of so many `inputs`, for estimates of
/// memory. With negative sampling, the targets are rows too.
std::uint64_t negative_rows(std::size_t inputs, float negatives, const Window& window, bool mutual);
std::uint64_t hierarchical_softmax_rows(std::size_t inputs, std::size_t targets_per_input, std::size_t leaves,
                                        const Window& window, float deep_share);

}  // namespace amble
