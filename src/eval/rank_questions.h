#pragma once

#include <span>
#include <vector>

#include "amble/predict.h"

// Test links as the questions that a ranking is scored on. An index beyond the graph's nodes or relations
// stands for one that training never saw.

namespace amble {

struct RankQuestion {
  Query query;
  /// The distinct targets of its test links, sorted, if it counts towards recall.
  std::vector<NodeIndex> wanted;
  /// The answer of each test link that counts towards MRR.
  std::vector<NodeIndex> answers;
  /// The answers that the validation links give, sorted.
  std::vector<NodeIndex> validated;
  /// Those and the test links' together, sorted: none of them takes a rank from another.
  std::vector<NodeIndex> right;
};

struct RankQuestions {
  /// Those that the model can be asked, in a fixed order.
  std::vector<RankQuestion> asked;
  /// What recall and MRR are averaged over, with those that it cannot be asked.
  std::size_t sources = 0;
  std::size_t answers = 0;
};

/// For recall, each source is asked once: for the test links' relation if they have just one, else for any.
/// For MRR, a link with a relation is asked from both ends, and any other from its source.
RankQuestions rank_questions(const Graph& graph, std::span<const Link> test, std::span<const Link> valid);

}  // namespace amble
