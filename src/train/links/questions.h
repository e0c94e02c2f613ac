#pragma once

#include <span>
#include <vector>

#include "train/links/link_layout.h"

namespace amble {

struct Answer {
  NodeIndex node;
  /// About 1, or less for a link that is light beside the others of either end.
  float weight;
};

/// Which nodes of one pool a source links to by one turn.
struct Question {
  NodeIndex source;
  TurnIndex turn;
  PoolIndex pool;
  /// Sorted by node.
  std::span<const Answer> answers;
};

/// A network's links, each from both its ends, without self loops.
class Questions {
 public:
  Questions(const Graph& graph, const LinkLayout& layout);
  Questions(const Questions&) = delete;
  Questions& operator=(const Questions&) = delete;

  static std::uint64_t bytes(const Graph& graph, const LinkLayout& layout);

  /// Sorted by source, turn and pool.
  std::span<const Question> all() const { return questions_; }
  /// Empty if there is no such question.
  std::span<const Answer> answers(NodeIndex source, TurnIndex turn, PoolIndex pool) const;
  /// How many questions the node answers.
  std::size_t degree(NodeIndex node) const { return starts_[node + 1] - starts_[node]; }

 private:
  Array<std::uint64_t> starts_;
  std::vector<Answer> answers_;
  std::vector<Question> questions_;
};

}  // namespace amble
