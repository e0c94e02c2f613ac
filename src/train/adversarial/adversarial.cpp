#include "train/adversarial/adversarial.h"

#include <algorithm>

#include "base/threads.h"
#include "sampling/shuffle.h"
#include "train/adversarial/adam_table.h"

namespace amble {

// A task's log is short, and each shard visits every log, so there are no more than the threads need.
std::size_t MiniBatch::shards() const {
  return GradientSorter::shards_for(std::min(task_count(), std::max<std::size_t>(16, 4 * worker_count())));
}

Random MiniBatch::nodes_of_task(std::size_t task, std::vector<NodeIndex>& nodes) const {
  const std::size_t begin = task * kTaskNodes;
  nodes.clear();
  for (std::size_t index = begin; index < std::min(begin + kTaskNodes, size); ++index) {
    nodes.push_back(static_cast<NodeIndex>(shuffled(first + index, node_count, pass)));
  }
  return pass.stream(first + begin);
}

Matrix& begin_with(Matrix& (*pretrain)(Run&), Run& run, double tokens_per_sample) {
  const TrainOptions& options = run.options();
  const auto tokens = static_cast<double>(count(options.num_walks) * count(options.walk_length));
  const double samples = static_cast<double>(count(options.epochs) * count(options.samples)) *
                         static_cast<double>(count(options.d_passes) + count(options.g_passes));
  const double share = tokens / (tokens + tokens_per_sample * samples);
  run.begin_part(share);
  Matrix& start = pretrain(run);
  run.begin_part(1 - share);
  return start;
}

void train_adversaries(Run& run, const AdversarialSchedule& schedule,
                       absl::FunctionRef<LossSum(const MiniBatch&)> train_minibatch) {
  const std::uint64_t node_count = run.graph().node_count();
  const auto epochs = static_cast<std::uint64_t>(run.options().epochs.value());
  const auto d_passes = static_cast<std::uint64_t>(run.options().d_passes.value());
  const auto g_passes = static_cast<std::uint64_t>(run.options().g_passes.value());
  const auto batches = [&](std::size_t nodes) { return (node_count + nodes - 1) / nodes; };
  const std::uint64_t d_steps = d_passes * batches(schedule.d_nodes);
  const std::uint64_t g_steps = g_passes * batches(schedule.g_nodes);

  const Stage stage = {.name = "adversarial",
                       .unit = "samples",
                       .units = epochs * (d_passes + g_passes) * node_count * schedule.samples,
                       .rounds = epochs * (d_steps + g_steps),
                       .epochs = static_cast<double>(epochs),
                       .records = epochs};
  const Random streams = run.random(stage.name);
  run.stage(stage, [&](std::uint64_t round) {
    const std::uint64_t epoch = round / (d_steps + g_steps);
    const std::uint64_t minibatch = round % (d_steps + g_steps);
    const bool discriminates = minibatch < d_steps;
    const std::uint64_t step =
        discriminates ? epoch * d_steps + minibatch : epoch * g_steps + minibatch - d_steps;
    const std::size_t size = discriminates ? schedule.d_nodes : schedule.g_nodes;
    const Random pass = streams.stream(discriminates ? 0U : 1U).stream(step / batches(size));
    const std::uint64_t first = step % batches(size) * size;
    const Player player = discriminates ? Player::kDiscriminator : Player::kGenerator;
    const double done =
        static_cast<double>(step) / static_cast<double>(epochs * (discriminates ? d_steps : g_steps));
    run.add_loss(discriminates ? "discriminator" : "generator",
                 train_minibatch({player, step, first, std::min<std::size_t>(size, node_count - first),
                                  run.graph().node_count(), pass, done}));
  });
  AdamTable::drop_moments(run);
}

}  // namespace amble
