#pragma once

#include <vector>

#include "amble/control.h"
#include "amble/graph.h"
#include "linalg/sparse_matrix.h"

namespace amble {

/// A row for each node and a column for each term: a word, a category, a range of a measurement.
struct WeightedTerms {
  SparseMatrix rows;
  /// The nodes that have any, each counted by the share of its row that lies in terms which others have too.
  double effective_holders;
};

/// From how often each node has each term. A count below 1 stands for a term that is only partly to be
/// believed.
WeightedTerms weigh_counts(SparseMatrix counts);

/// What the nodes hold besides links, as a sparse matrix W with a row for each node, and its transpose.
class Content {
 public:
  explicit Content(WeightedTerms terms);

  const SparseMatrix& by_node() const { return by_node_; }
  const SparseMatrix& by_term() const { return by_term_; }
  bool is_held_by(std::size_t node) const { return by_node_.size(node) > 0; }
  double effective_holders() const { return effective_holders_; }

  /// rows <- W Wᵀ rows: each node gets a sum of the rows of the nodes whose content is like its own.
  void gather_alike(TallMatrix& rows, const Control& control) const;

 private:
  SparseMatrix by_node_;
  SparseMatrix by_term_;
  double effective_holders_ = 0;
};

/// Keeps of `rows` those of the nodes that `counts`, centred, with orthonormal columns.
void whiten_rows_of(absl::FunctionRef<bool(std::size_t)> counts, TallMatrix& rows, const Control& control);

}  // namespace amble
