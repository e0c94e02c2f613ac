#pragma once

#include <vector>

#include "sampling/graph_softmax.h"
#include "train/adversarial/adam_table.h"
#include "train/adversarial/adversarial.h"

namespace amble {

/// GraphGAN's discriminator and generator, trained a mini-batch at a time. Each one's table has the node's
/// bias in the column after its vector.
class GraphGame {
 public:
  /// Both players' vectors begin as `start`.
  GraphGame(Run& run, const Matrix& start);

  /// The summed loss of the mini-batch's pairs, and the descents for the player; changes no table.
  LossSum compute_gradients(const MiniBatch& minibatch);
  /// Moves the player along the descents of the last compute_gradients().
  void step(const MiniBatch& minibatch);

 private:
  /// It costs -positive * log sigmoid(score) - negative * log sigmoid(-score).
  struct Pair {
    NodeIndex from;
    NodeIndex to;
    float positive;
    float negative;
  };

  struct alignas(64) Task {
    LossSum loss;
    std::size_t pairs = 0;
  };
  using Visits = std::vector<GraphSoftmax::Visit>;

  double list_discriminator_pairs(const Visits& visits, std::span<const std::uint32_t> samples,
                                  std::vector<Pair>& pairs) const;
  double list_generator_pairs(const Visits& visits, std::span<const std::uint32_t> samples,
                              std::vector<Pair>& pairs) const;
  double descend(const AdamTable& table, std::span<Pair> pairs, GradientLog& log) const;
  void compute_task(const MiniBatch& minibatch, std::size_t index);

  const Graph& graph_;
  const TrainOptions& options_;
  std::size_t dimensions_;
  AdamTable discriminator_;
  AdamTable generator_;
  GraphSoftmax sampler_;
  std::vector<GradientLog> logs_;
  std::vector<Task> tasks_;
};

}  // namespace amble
