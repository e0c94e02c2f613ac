#pragma once

#include <span>
#include <vector>

#include "kernels/softmax.h"
#include "train/links/rivals.h"
#include "train/run.h"

namespace amble {

/// Both have the same padded width.
struct LinkTables {
  Matrix& nodes;
  Matrix& turns;
};

/// Makes the query of a source and a turn: its dot product with a node's row is the logit of that link.
inline void make_query(const LinkTables& tables, NodeIndex source, TurnIndex turn, float* query) {
  kernels::multiply_complex(tables.nodes.row(source).data(), kernels::First::kAsItIs,
                            tables.turns.row(turn).data(), tables.nodes.columns(), query);
}

/// The negated gradient of a batch's loss: rows[i] is to move along terms[i].
struct Descent {
  std::vector<float*> rows;
  std::vector<kernels::ScaledRow> terms;
  /// What the terms point into.
  Matrix vectors;
};

/// The loss of a batch of questions that share their rivals, and its gradient. An answer v of weight w to the
/// query q costs -w log(exp(q . v) / Z), where Z sums exp(q . x) over the question's answers and the rivals
/// x, each times the nodes that it stands for. One for each thread.
class LinkGradients {
 public:
  struct Noise {
    /// About this many of a question's rivals are pushed away, drawn by their odds. The others' part of the
    /// gradient is nearly nothing, and would take twice as long as all the rest.
    float pushed_rivals;
    /// The share of a query's numbers that are left out at random.
    float dropout;
  };

  LinkGradients(LinkTables tables, std::size_t most_rivals, Noise noise, Random random);

  LossSum descend(std::span<const Question> batch, std::span<const Rival> rivals, Random random,
                  Descent& descent);

 private:
  /// Leaves the gradient for the query in slope_, and returns the loss.
  double contrast(const Question& question, const float* query, std::span<float> logits, Random& random,
                  Descent& descent);
  void push_rivals(std::span<const float> odds, float sum, float push, Random& random);
  void drop_out(float* row, Random random) const;

  LinkTables tables_;
  Noise noise_;
  /// Uniform in (0, 1]. A stretch that starts at random serves as fresh numbers would.
  std::vector<float> uniforms_;
  Rivals rivals_;
  Array<float> logits_;
  Array<float> slope_;
  std::vector<float> answer_odds_;
  std::vector<std::uint32_t> places_;
  std::vector<float*> targets_;
  std::vector<kernels::ScaledRow> pulls_;
};

}  // namespace amble
