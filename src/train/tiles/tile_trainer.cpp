#include "train/tiles/tile_trainer.h"

#include <algorithm>
#include <cmath>

#include "base/threads.h"

namespace amble {
namespace {

kernels::StepRule rule_at(const TileTraining& training, std::uint64_t items_done) {
  const double progress = static_cast<double>(items_done) / static_cast<double>(training.items);
  const auto left = static_cast<float>(std::max(1 - progress, 1e-4));
  // A rank clips the step of its own columns to their share of the limit, which needs no message to the
  // others.
  const float share = static_cast<float>(std::max<std::size_t>(training.layout.count, 1)) /
                      static_cast<float>(training.layout.dimensions);
  kernels::StepRule rule = training.rule;
  rule.rate *= left;
  rule.longest_step *= std::sqrt(left * share);
  rule.shrink *= left;
  return rule;
}

}  // namespace

std::uint64_t tile_training_bytes(const RoundSize& round, const RowLayout& layout, const Collective* ranks) {
  // A tile's weights, scores and fractions, with room to grow.
  constexpr std::uint64_t kTileBytes = 400;
  if (round.items == 0) return 0;
  const std::uint64_t at_once = ranks == nullptr
                                    ? round.items
                                    : std::min(round.items, wave_size(worker_count(), round.inputs_per_item));
  const std::uint64_t per_task = items_per_task(at_once);
  const std::uint64_t logs =
      GradientLog::bytes((round.items + per_task - 1) / per_task, per_task * round.rows_per_item,
                         kernels::packed_words(layout.width()));
  // A group of rows meets the groups of inputs within reach on both sides, and a few of negatives.
  const std::uint64_t groups_met = 2 * std::min(round.reach, round.inputs_per_item) / kernels::kGroup + 4;
  const std::uint64_t fixed = 2 * kernels::packed_words(layout.width()) * sizeof(std::uint32_t);
  const std::uint64_t batch = round.rows_per_item * (groups_met * kTileBytes / kernels::kGroup + fixed);
  return logs + 2 * (ranks == nullptr ? std::min<std::uint64_t>(worker_count(), at_once) : at_once) * batch;
}

void train_tiles(Run& run, const TileTraining& training, FillItems fill) {
  const RowLayout& layout = training.layout;
  const auto phase = run.collective() == nullptr
                         ? whole_row_phase(layout)
                         : sliced_phase(layout, *run.collective(), training.units_per_item);
  Matrix sums(worker_count(), 2 * kernels::kRowsAtOnce * kernels::packed_words(layout.width()));
  std::vector<SampledLoss> losses(worker_count());
  GradientSorter sorter;
  const Random roundings = run.random("rounding").stream(training.name).stream(layout.first);

  const Stage stage = {.name = training.name,
                       .unit = training.unit,
                       .units = training.items * training.units_per_item,
                       .rounds = (training.items + training.items_per_round - 1) / training.items_per_round,
                       .epochs = training.epochs,
                       .records = 50};
  run.stage(stage, [&](std::uint64_t round) {
    const std::uint64_t first = round * training.items_per_round;
    const std::uint64_t end = std::min(first + training.items_per_round, training.items);
    if (training.prepare) training.prepare(first, end);
    const auto logs = phase->run(first, end, fill, losses);
    const kernels::StepRule rule = rule_at(training, first);
    const kernels::RowStorage storage = {layout.width(), layout.precision, roundings.stream(round).bits()};
    sorter.for_each_shard(logs, [&](const kernels::RowGradients& gradients) {
      kernels::bounded_steps(gradients, storage, rule, sums.row(worker_index()).data());
    });
    run.add_loss(training.name, SampledLoss::take(losses));
  });
}

}  // namespace amble
