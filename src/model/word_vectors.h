#pragma once

#include <span>
#include <vector>

#include "amble/graph.h"
#include "amble/matrix.h"

namespace amble {

/// Words in the space of the node vectors, whatever method made those: a word points from the mean of the
/// nodes with text to the mean of the nodes that use it.
class WordVectors {
 public:
  /// Learns the words in `wanted`, which may repeat or lie beyond the vocabulary, from the nodes whose row is
  /// not zero. `vectors` must outlive this. For use inside with_threads().
  WordVectors(const Texts& texts, const Matrix& vectors, std::span<const WordIndex> wanted);

  /// Writes the point at `distance` from the mean, in the direction of the words' idf-weighted sum; or
  /// returns false if none is known. The node `left_out` counts as if it had never used them.
  bool place(std::span<const WordIndex> words, float distance, NodeIndex left_out,
             std::span<float> point) const;

  std::span<const float> mean() const { return mean_; }
  /// The nodes' root mean square distance from the mean.
  float spread() const { return spread_; }

 private:
  struct Word {
    std::size_t uses = 0;
    /// A bounded sample of the nodes that use it, in order.
    std::vector<NodeIndex> users;
  };

  void measure(std::span<const NodeIndex> authors);
  void find_users(const Texts& texts, std::span<const NodeIndex> authors);

  const Matrix& vectors_;
  std::size_t authors_ = 0;
  std::vector<float> mean_;
  float spread_ = 0;
  /// For each word of the vocabulary, its index in words_ and sums_, or kNoNode.
  std::vector<std::uint32_t> slots_;
  std::vector<Word> words_;
  /// Of the sampled users' vectors.
  Matrix sums_;
};

}  // namespace amble
