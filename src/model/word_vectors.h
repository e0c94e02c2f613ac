#pragma once

#include <span>
#include <vector>

#include "amble/graph.h"
#include "amble/matrix.h"

namespace amble {

/// Puts words into the space of the node vectors, whatever method made those. With m the mean vector of the
/// nodes that have text, and n_w the number of those whose text has the word w, a text points along
///
///   sum over its words w of  idf(w) / (n_w + 2) * sum over those nodes v of (e_v - m).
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
    std::size_t document_frequency = 0;
    /// A bounded sample of the nodes that use it, in order.
    std::vector<NodeIndex> nodes;
  };

  void measure_mean_and_spread(std::span<const NodeIndex> documents);
  void sample_nodes(const Texts& texts, std::span<const NodeIndex> documents);

  const Matrix& vectors_;
  std::size_t document_count_ = 0;
  std::vector<float> mean_;
  float spread_ = 0;
  /// For each word of the vocabulary, its index in words_ and sums_, or kNoNode.
  std::vector<std::uint32_t> slots_;
  std::vector<Word> words_;
  /// For each word, the sum of its sampled nodes' vectors.
  Matrix sums_;
};

}  // namespace amble
