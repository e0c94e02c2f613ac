#pragma once

#include <optional>
#include <span>

#include "amble/model.h"
#include "search/stored_vectors.h"

namespace amble {

/// The turns of a model that was trained for links. One row serves all links, two serve all links from their
/// near and their far end, and otherwise each relation has such a pair of rows.
inline constexpr const char* kTurnTable = "predictor.turns";

/// The learnt scores of links: the logit of u -r-> v is the dot product of v's vector with u's, turned by r.
/// A view: the tables must outlive it. Safe to read from several threads.
class LinkModel {
 public:
  /// Empty unless the model was trained for links.
  static std::optional<LinkModel> of(const Model& model) {
    return of(model.parameters, NodeVectors(model.vectors));
  }
  static std::optional<LinkModel> of(const Parameters& parameters, NodeVectors vectors);
  /// Both have the same columns.
  LinkModel(const Matrix& vectors, const Matrix& turns) : vectors_(vectors), turns_(&turns) {}

  /// A row of dimensions() numbers for each node.
  const NodeVectors& targets() const { return vectors_; }
  std::size_t dimensions() const { return vectors_.columns(); }
  /// Whether the relations have their own turns.
  bool needs_relation() const { return turns_->rows() > 2; }

  /// Writes the vector whose dot product with a node's is the logit of a link to it. `incoming` asks from the
  /// far end. Zeros if the relations have their own turns and this one has none, as kNoRelation has not.
  void query(NodeIndex source, RelationIndex relation, bool incoming, std::span<float> out) const;
  /// The same for an unseen source that has such links to these nodes.
  void basket_query(std::span<const NodeIndex> targets, RelationIndex relation, bool incoming,
                    std::span<float> out) const;

 private:
  LinkModel(NodeVectors vectors, const Matrix& turns) : vectors_(vectors), turns_(&turns) {}

  /// Empty if there is none.
  std::span<const float> turn_of(RelationIndex relation, bool incoming) const;

  NodeVectors vectors_;
  const Matrix* turns_;
};

}  // namespace amble
