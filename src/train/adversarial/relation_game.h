#pragma once

#include <vector>

#include "sampling/relation_paths.h"
#include "train/adversarial/adversarial.h"
#include "train/adversarial/pair_batch.h"
#include "train/adversarial/path_cache.h"
#include "train/adversarial/path_tree.h"
#include "train/adversarial/perceptron.h"

namespace amble {

/// The two players of HeGAN and RHGAN, with the run's options, and one turn of either.
class RelationGame {
 public:
  /// Both players' node tables begin as `start`.
  RelationGame(Run& run, const Matrix& start);

  /// The summed loss of the turn's samples, and the descents for the player; changes no table.
  LossSum weigh(const Turn& turn);
  /// Moves the player along the descents of the last weigh().
  void step(const Turn& turn);

 private:
  struct Side {
    Side(Run& run, const std::string& name, const Matrix& start, std::size_t relation_count);
    AdamTable nodes;
    MatrixBank relations;
  };
  /// What the samples of one node with the same relations have in common.
  struct Path {
    std::uint32_t root;
    std::span<const RelationIndex> relations;
  };
  /// The work on a few of a turn's nodes.
  struct alignas(64) Share {
    std::vector<NodeIndex> nodes;
    Random random;
    RelationWalks walks;
    /// The samples' distinct paths, by their numbers in the tree.
    Numbering path_numbers;
    std::vector<Path> paths;
    /// For each sample.
    std::vector<std::uint32_t> sample_paths;
    std::vector<NodeIndex> targets;
    /// Of the player whose turn it is.
    PathTree tree;
    PerceptronPass fakes;
    double loss;
  };

  void draw_samples(Share& share) const;
  std::span<const float* const> still_rows(Player player, const Share& share);
  void add_wrong_paths(Share& share, std::vector<std::uint32_t>& wrong_paths) const;
  void weigh_discriminator(Share& share, UsedRows& rows, GradientLog& log);
  void weigh_generator(Share& share, UsedRows& rows, GradientLog& log);

  const TrainOptions& options_;
  std::size_t path_length_;
  bool targets_each_step_;
  RelationPaths paths_;
  Side discriminator_;
  Side generator_;
  Perceptron perceptron_;
  /// What the other player makes of the paths, while this one has its passes.
  PathCache still_;
  Player moving_ = Player::kDiscriminator;
  std::vector<Share> shares_;
  std::vector<GradientLog> logs_;
};

}  // namespace amble
