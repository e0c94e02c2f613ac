#pragma once

#include <vector>

#include "algebra/sparse_matrix.h"
#include "amble/graph.h"
#include "base/random.h"

namespace amble {

/// The TF-IDF rows after diffusion along the links by personalised PageRank, scaled to unit length and
/// centred. That matrix is dense, so it is only ever applied. It borrows `control`.
class DiffusedText {
 public:
  /// Text travels further when it is scarce, and less far when linked nodes' texts are little alike.
  DiffusedText(const Graph& graph, Random random, const Control& control);

  std::size_t columns() const { return words_.column_count; }
  /// Up to a factor, which is of no matter to an SVD.
  Matrix times(const Matrix& basis) const;
  /// `image` came from times(), and so is centred already.
  Matrix transposed_times(const Matrix& image) const;

  /// How well the texts of a random half of the nodes foretell the main topics of the others, along the
  /// links: the mean cosine. About 0.5 in a citation network, and 0 by chance.
  double agreement() const { return agreement_; }
  /// The same for one half of a text's words and the other half. About 0 for names, which have no topics.
  double coherence() const;

 private:
  struct Diffusion {
    /// The chance of returning to the start at each step.
    float restart;
    int steps;
  };

  double measured_agreement() const;
  Matrix word_topics() const;
  bool is_shown(std::size_t node) const { return halves_.stream(node).below(2) == 0; }
  Matrix diffused(Matrix start, Diffusion diffusion) const;
  Matrix scaled(Matrix rows) const;

  const Control& control_;
  SparseMatrix links_;
  SparseMatrix words_;
  SparseMatrix holders_;
  Diffusion diffusion_ = {1, 0};
  std::vector<float> scales_;
  Random halves_;
  double agreement_ = 0;
};

}  // namespace amble
