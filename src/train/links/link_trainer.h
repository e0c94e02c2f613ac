#pragma once

#include <vector>

#include "train/gradient_log.h"
#include "train/links/link_gradients.h"

namespace amble {

/// All that changes while the model learns. Nodes' rows have a length of 1, and turns one of about
/// 1 / temperature for each of their complex numbers.
struct LinkState {
  std::size_t dimensions;
  LinkTables tables;
  /// Adagrad's sums of squared gradients: one for each node, and one for each number of a turn.
  Matrix& node_squares;
  Matrix& turn_squares;

  /// Makes each turn only scale, and forgets all gradients.
  void reset(float temperature) const;
  void forget_gradients() const;
};

struct LinkSampling {
  /// The rivals that a batch shares.
  std::size_t rivals;
  /// A question with more answers is asked in parts. Each part costs one softmax, however many it has.
  std::size_t most_answers;
  LinkGradients::Noise noise;
};

/// Trains on one network's questions in rounds, each of a few batches that read frozen tables. It borrows all
/// its arguments.
class LinkTrainer {
 public:
  LinkTrainer(const Questions& questions, const RivalSampler& rivals, const LinkState& state,
              const LinkSampling& sampling, Random random);

  /// The most that it holds, for so many answers in all.
  static std::uint64_t bytes(std::uint64_t answers, std::size_t width, const LinkSampling& sampling);

  std::uint64_t rounds_per_epoch() const { return (batches_.size() + logs_.size() - 1) / logs_.size(); }
  /// A row's first step is `rate` long, and Adagrad shortens the later ones.
  LossSum round(std::uint64_t round, float rate);

 private:
  struct Part {
    std::uint64_t question;
    std::uint32_t number;
  };
  /// A stretch of one pool's parts, in the order of the epoch.
  struct Batch {
    PoolIndex pool;
    std::size_t begin;
    std::size_t end;
  };

  std::vector<Question> questions_of(const Batch& batch, Random epoch, std::vector<Answer>& answers) const;
  void step(const kernels::RowGradients& gradients, float rate) const;

  const Questions& questions_;
  const RivalSampler& rivals_;
  const LinkState& state_;
  LinkSampling sampling_;
  Random random_;
  std::vector<std::vector<Part>> parts_;
  std::vector<Batch> batches_;
  std::vector<LinkGradients> workers_;
  /// One for each batch of a round.
  std::vector<Descent> descents_;
  std::vector<GradientLog> logs_;
  GradientSorter sorter_;
};

}  // namespace amble
