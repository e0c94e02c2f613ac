#pragma once

#include <vector>

#include "sampling/relation_paths.h"
#include "train/adversarial/adversarial.h"
#include "train/adversarial/pair_batch.h"
#include "train/adversarial/path_cache.h"
#include "train/adversarial/path_tree.h"
#include "train/adversarial/perceptron.h"
#include "train/adversarial/wrong_nodes.h"

namespace amble {

/// The discriminator and generator of HeGAN and RHGAN, trained a mini-batch at a time. For a path p of
/// relations from u, with M_p the product of their matrices, the discriminator scores v as e_u M_p . e_v. Its
/// positives are the ends of walks. The generator makes fakes that are to score high: a perceptron's output
/// for its own e_u M_p plus noise.
///
/// As published, the discriminator's loss is logistic, and its negatives are corrupted paths and the fakes.
/// With the option `negatives` it is a softmax over wrong nodes: random ones, and one that is like the fake.
class RelationGame {
 public:
  /// Both players' node tables begin as `start`.
  RelationGame(Run& run, const Matrix& start);

  /// The summed loss of the mini-batch's samples, and the descents for the player; changes no table.
  LossSum compute_gradients(const MiniBatch& minibatch);
  /// Moves the player along the descents of the last compute_gradients().
  void step(const MiniBatch& minibatch);

 private:
  struct PlayerTables {
    PlayerTables(Run& run, const std::string& name, const Matrix& start, std::size_t relation_count);
    AdamTable nodes;
    MatrixBank relations;
  };
  /// What the samples of one node with the same relations have in common.
  struct Path {
    std::uint32_t root;
    std::span<const RelationIndex> relations;
  };
  /// The work on a few of a mini-batch's nodes.
  struct alignas(64) Task {
    std::vector<NodeIndex> nodes;
    Random random;
    RelationWalks walks;
    /// The samples' distinct paths, by their numbers in the tree.
    Numbering path_numbers;
    std::vector<Path> paths;
    /// For each sample.
    std::vector<std::uint32_t> sample_paths;
    std::vector<NodeIndex> targets;
    WrongNodes wrong;
    /// For each path, its pool of wrong nodes.
    std::vector<std::uint32_t> path_pools;
    /// Of the player that is being trained.
    PathTree tree;
    PerceptronPass fakes;
    double loss;
  };

  void draw_samples(Task& task) const;
  std::span<const float* const> frozen_rows(Player player, const Task& task);
  void add_corrupted_paths(Task& task, std::vector<std::uint32_t>& corrupted_paths) const;
  void logistic_gradients(Task& task, UsedRows& rows, GradientLog& log);
  void draw_wrong_nodes(Task& task) const;
  void find_hard_nodes(Task& task, std::vector<NodeIndex>& hard);
  void softmax_gradients(Task& task, UsedRows& rows, GradientLog& log);
  void generator_gradients(Task& task, UsedRows& rows, GradientLog& log);

  const TrainOptions& options_;
  std::size_t path_length_;
  bool targets_each_step_;
  bool has_softmax_;
  RelationPaths paths_;
  PlayerTables discriminator_;
  PlayerTables generator_;
  Perceptron perceptron_;
  /// The frozen player's products e_u M_p, which stay valid while the other player has its passes.
  PathCache frozen_cache_;
  Player last_player_ = Player::kDiscriminator;
  std::vector<Task> tasks_;
  std::vector<GradientLog> logs_;
};

}  // namespace amble
