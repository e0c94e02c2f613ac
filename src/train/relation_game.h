#pragma once

#include <vector>

#include "sampling/relation_paths.h"
#include "train/adversarial.h"
#include "train/pair_batch.h"
#include "train/path_tree.h"
#include "train/perceptron.h"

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
  struct Sample {
    std::uint32_t root;
    std::uint32_t path;
    std::span<const RelationIndex> relations;
    NodeIndex target;
    /// Of the step that reached the target.
    RelationIndex last_relation;
  };
  /// The work on a few of a turn's nodes.
  struct alignas(64) Share {
    std::span<const NodeIndex> nodes;
    Random random;
    std::vector<Sample> samples;
    WalkBatch walks;
    std::vector<RelationIndex> relations;
    std::vector<std::uint32_t> wrong_paths;
    std::vector<float*> rows;
    std::vector<const float*> inputs;
    PathTree d_paths;
    PathTree g_paths;
    PerceptronPass fakes;
    PairBatch pairs;
    std::vector<float> bias_descents;
    double loss;
  };

  void draw_samples(Share& share) const;
  void forward(const Side& side, PathTree& paths, Share& share) const;
  void generate(Share& share) const;
  void weigh_discriminator(Share& share, GradientLog& log) const;
  void weigh_generator(Share& share, GradientLog& log) const;

  const TrainOptions& options_;
  std::size_t path_length_;
  bool targets_each_step_;
  RelationPaths paths_;
  Side discriminator_;
  Side generator_;
  Perceptron perceptron_;
  std::vector<Share> shares_;
  std::vector<GradientLog> logs_;
  std::size_t share_count_ = 0;
};

}  // namespace amble
