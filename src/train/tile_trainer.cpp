#include "train/tile_trainer.h"

#include <algorithm>
#include <cmath>

#include "base/threads.h"

namespace amble {
namespace {

constexpr std::uint64_t kLossEvery = 16;
constexpr double kLossScale = 1e6;

std::uint64_t parts(std::uint64_t whole, std::uint64_t part) {
  return (whole + part - 1) / part;
}

// Enough items to overlap their cache misses, and few enough that idle threads find tasks to steal.
std::uint64_t items_per_task(std::uint64_t items_per_round) {
  const std::size_t workers = worker_count();
  return std::clamp<std::uint64_t>(parts(items_per_round, workers == 1 ? 1 : 4 * workers), 1, 32);
}

kernels::StepRule rule_at(kernels::StepRule rule, double progress) {
  const auto left = static_cast<float>(std::max(1 - progress, 1e-4));
  rule.rate *= left;
  rule.longest_step *= std::sqrt(left);
  rule.shrink *= left;
  return rule;
}

}  // namespace

void TileQueue::open(GradientLog& log, std::uint64_t first_item) {
  log_ = &log;
  first_item_ = first_item;
  taken_ = 0;
  loss_ = {};
}

TileBatch& TileQueue::next() {
  advance();
  TileBatch& batch = batches_[taken_++ % 2];
  batch.clear();
  return batch;
}

void TileQueue::advance() {
  if (taken_ == 1) batches_[0].prefetch();
  if (taken_ < 2) return;
  const bool sampled = (first_item_ + taken_ - 2) % kLossEvery == 0;
  const LossSum loss = batches_[taken_ % 2].write_gradients(*log_, batches_[1 - taken_ % 2], sampled);
  loss_[0] += std::llround(loss.total * kLossScale);
  loss_[1] += std::llround(loss.weight * kLossScale);
}

std::array<std::int64_t, 2> TileQueue::close() {
  // One empty item pushes the last real one through.
  next();
  advance();
  return loss_;
}

void train_tiles(Run& run, const TileTraining& training,
                 absl::FunctionRef<void(std::uint64_t, std::uint64_t, TileQueue&)> fill) {
  const std::size_t words = kernels::packed_words(training.width);
  const std::uint64_t per_task = items_per_task(training.items_per_round);
  Matrix padding(1, training.width);
  Matrix sums(worker_count(), 2 * words);
  std::vector<TileQueue> queues(worker_count(), TileQueue(padding));
  std::vector<GradientLog> logs(parts(training.items_per_round, per_task));
  std::vector<std::array<std::int64_t, 2>> losses(logs.size());
  GradientSorter sorter;

  const Stage stage = {.name = training.name,
                       .unit = training.unit,
                       .units = training.items * training.units_per_item,
                       .rounds = parts(training.items, training.items_per_round),
                       .epochs = training.epochs,
                       .records = 50};
  run.stage(stage, [&](std::uint64_t round) {
    const std::uint64_t first = round * training.items_per_round;
    const std::uint64_t count = std::min(training.items_per_round, training.items - first);
    const std::size_t tasks = parts(count, per_task);
    parallel_blocks(count, per_task, [&](std::size_t begin, std::size_t end) {
      GradientLog& log = logs[begin / per_task];
      TileQueue& queue = queues[worker_index()];
      log.reset(words);
      queue.open(log, first + begin);
      fill(first + begin, first + end, queue);
      losses[begin / per_task] = queue.close();
      log.seal(GradientSorter::shards_for(tasks));
    });
    const kernels::StepRule rule =
        rule_at(training.rule, static_cast<double>(first) / static_cast<double>(training.items));
    sorter.for_each_shard(std::span(logs).first(tasks), [&](const kernels::RowGradients& gradients) {
      kernels::bounded_steps(gradients, training.width, rule, sums.row(worker_index()).data());
    });
    std::array<std::int64_t, 2> loss = {};
    for (const auto& [total, weight] : std::span(losses).first(tasks))
      loss = {loss[0] + total, loss[1] + weight};
    run.add_loss(training.name, {static_cast<double>(loss[0]), static_cast<double>(loss[1])});
  });
}

}  // namespace amble
