#pragma once

#include <absl/functional/function_ref.h>

#include <vector>

#include "train/run.h"

namespace amble {

enum class Player : std::uint8_t { kDiscriminator, kGenerator };

/// One mini-batch of one player.
struct Turn {
  Player player;
  /// How many turns the player has had before.
  std::uint64_t step;
  /// Its nodes are those from `first` on in a random order of all the nodes, which is keyed by `pass`.
  std::uint64_t first;
  std::size_t size;
  NodeIndex node_count;
  Random pass;

  /// Its work is done in shares of a few nodes each.
  std::size_t shares() const { return (size + kShareNodes - 1) / kShareNodes; }
  /// What to seal the shares' logs with.
  std::size_t shards() const;
  /// Lists a share's nodes, and returns its random stream.
  Random deal(std::size_t share, std::vector<NodeIndex>& nodes) const;

  static constexpr std::size_t kShareNodes = 8;
};

struct AdversarialSchedule {
  /// In a batch of each player.
  std::size_t d_nodes;
  std::size_t g_nodes;
  /// What a node counts for in the progress report.
  std::uint64_t samples;
};

/// Runs the options' epochs, each of the discriminator's passes and then the generator's. A pass takes every
/// node once, in a random order. `play` returns the turn's loss.
void train_adversaries(Run& run, const AdversarialSchedule& schedule,
                       absl::FunctionRef<LossSum(const Turn&)> play);

}  // namespace amble
