#pragma once

#include <vector>

#include "sampling/graph_softmax.h"
#include "train/adversarial/adam_table.h"
#include "train/adversarial/adversarial.h"

namespace amble {

/// The two players of GraphGAN, with the run's options, and one turn of either. Each player's table has the
/// node's bias in the column after its vector.
class GraphGame {
 public:
  /// Both players' vectors begin as `start`.
  GraphGame(Run& run, const Matrix& start);

  /// The summed loss of the turn's pairs, and the descents for the player; changes no table.
  LossSum weigh(const Turn& turn);
  /// Moves the player along the descents of the last weigh().
  void step(const Turn& turn);

 private:
  /// It costs -positive * log sigmoid(score) - negative * log sigmoid(-score).
  struct Pair {
    NodeIndex from;
    NodeIndex to;
    float positive;
    float negative;
  };

  struct alignas(64) Share {
    LossSum loss;
    std::size_t pairs = 0;
  };
  using Visits = std::vector<GraphSoftmax::Visit>;

  double list_discriminator_pairs(const Visits& visits, std::span<const std::uint32_t> samples,
                                  std::vector<Pair>& pairs) const;
  double list_generator_pairs(const Visits& visits, std::span<const std::uint32_t> samples,
                              std::vector<Pair>& pairs) const;
  double descend(const AdamTable& table, std::span<Pair> pairs, GradientLog& log) const;
  void weigh_share(const Turn& turn, std::size_t index);

  const Graph& graph_;
  const TrainOptions& options_;
  std::size_t dimensions_;
  AdamTable discriminator_;
  AdamTable generator_;
  GraphSoftmax sampler_;
  std::vector<GradientLog> logs_;
  std::vector<Share> shares_;
};

}  // namespace amble
