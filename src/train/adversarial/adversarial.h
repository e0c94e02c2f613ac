#pragma once

#include <absl/functional/function_ref.h>

#include <vector>

#include "train/run.h"

namespace amble {

enum class Player : std::uint8_t { kDiscriminator, kGenerator };

/// One mini-batch of one player.
struct MiniBatch {
  Player player;
  /// How many mini-batches the player has had before.
  std::uint64_t step;
  /// Its nodes are those from `first` on in a random order of all the nodes, which is keyed by `pass`.
  std::uint64_t first;
  std::size_t size;
  NodeIndex node_count;
  Random pass;
  /// The share of the player's mini-batches that came before it.
  double done = 0;

  /// It is cut into parallel tasks of kTaskNodes nodes each.
  std::size_t task_count() const { return (size + kTaskNodes - 1) / kTaskNodes; }
  /// The argument for GradientLog::seal().
  std::size_t shards() const;
  /// Lists a task's nodes, and returns its random stream.
  Random nodes_of_task(std::size_t task, std::vector<NodeIndex>& nodes) const;

  static constexpr std::size_t kTaskNodes = 8;
};

struct AdversarialSchedule {
  /// The nodes in a mini-batch of the discriminator, and in one of the generator.
  std::size_t d_nodes;
  std::size_t g_nodes;
  /// What a node counts for in the progress report.
  std::uint64_t samples;
};

/// The starting vectors by `pretrain`, as the first part of the run's time. A sample of the game that follows
/// takes as long as `tokens_per_sample` tokens of the walks.
Matrix& begin_with(Matrix& (*pretrain)(Run&), Run& run, double tokens_per_sample);

/// Runs the options' epochs, each of the discriminator's passes and then the generator's. A pass takes every
/// node once, in a random order. `train_minibatch` returns its loss.
void train_adversaries(Run& run, const AdversarialSchedule& schedule,
                       absl::FunctionRef<LossSum(const MiniBatch&)> train_minibatch);

}  // namespace amble
