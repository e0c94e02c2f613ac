#pragma once

#include <array>
#include <vector>

#include "amble/graph.h"
#include "base/random.h"
#include "spectral/graph_matrices.h"

namespace amble {

/// The TF-IDF rows after diffusion along the links by personalised PageRank, scaled to unit length and
/// centred. That matrix is dense, so it is only ever applied. It borrows `control`.
class DiffusedText {
 public:
  /// Text travels further when it is scarce, and less far when linked nodes' texts are little alike.
  DiffusedText(const Graph& graph, Random random, const Control& control);

  std::size_t rows() const { return words_.forward.row_count(); }
  std::size_t columns() const { return words_.forward.column_count(); }
  /// Up to a factor, which is of no matter to an SVD.
  void times(const Bfloat16Matrix& basis, Bfloat16Matrix& image);
  /// `image` came from times(), and so is centred already. It is spoilt.
  void transposed_times(Bfloat16Matrix& image, Bfloat16Matrix& basis);

  /// How well the texts of a random half of the nodes foretell the main topics of the others, along the
  /// links: the mean cosine. About 0.5 in a citation network, and 0 by chance.
  double agreement() const { return agreement_; }
  /// The same for one half of a text's words and the other half. About 0 for names, which have no topics.
  double coherence() const;

 private:
  struct Diffusion {
    /// The chance of returning to the start at each step.
    float restart;
    /// Two or more.
    int steps;
  };

  Matrix main_topics(bool only_shown) const;
  double measured_agreement();
  bool is_shown(std::size_t node) const { return halves_.stream(node).below(2) == 0; }
  void keep_shown(Bfloat16Matrix& matrix) const;
  void diffuse(Bfloat16Matrix& start, Diffusion diffusion);
  void scale(Bfloat16Matrix& matrix) const;

  const Control& control_;
  SparseMatrix links_;
  BothWays words_;
  Diffusion diffusion_ = {};
  std::array<Bfloat16Matrix, 2> spares_;
  std::vector<float> scales_;
  Random halves_;
  double agreement_ = 0;
};

}  // namespace amble
