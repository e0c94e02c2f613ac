#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "linalg/conditional_logit.h"
#include "model/requirements.h"
#include "predict/link_schema.h"
#include "predict/short_walks.h"
#include "search/nearest.h"

namespace amble {

/// The features of a possible link from u to v:
///   kCosine       cos(e_u, e_v)
///   kMatrixScore  e_u M_r . e_v, in a model with relation matrices
///   kLogDegree    log(1 + the arcs of the relation that end at v)
///   kTwoSteps     log(1 + c P(a random walk from u is at v after two steps)), and the same for kThreeSteps
enum LinkFeature : std::uint8_t { kCosine, kMatrixScore, kLogDegree, kTwoSteps, kThreeSteps };
/// Their values, or a weight for each.
using LinkFeatures = LogitFeatures;

/// What the rankers of all relations share.
struct RankingContext {
  /// For use inside with_threads().
  RankingContext(const Model& trained, bool one_relation);

  const Model& model;
  /// Whether a pair that only another relation links counts as a new link.
  bool per_relation;
  LinkSchema schema;
  UndirectedView adjacency;
  std::optional<RelationMatrices> matrices;

  /// The calling thread's own.
  ShortWalks& walks();

 private:
  std::vector<std::unique_ptr<ShortWalks>> walks_;
};

/// Ranks the targets of one relation: it gathers candidates from the nearest vectors, short walks and the
/// nodes of highest degree, and scores each by w . (its LinkFeatures).
///
/// w is the mean of two conditional logits, fitted on a sample of the relation's links: one of the vectors
/// and the degree, one of the walks and the degree. They are fitted apart because a walk can hold a link out,
/// while the vectors were trained on it; in one fit, that leak would give the vectors all the weight.
class Ranker {
 public:
  /// The relation must have arcs. `ground` and `control` must outlive this.
  Ranker(RankingContext& context, RelationIndex relation, const Control& control);

  /// Gives `found` the k best new targets of each source, scored by a softmax over its candidates.
  void rank(std::span<const NodeIndex> sources, std::size_t k, std::optional<TypeIndex> type,
            std::optional<bool> exact, OnResult found) const;

 private:
  class SourceFeatures;

  bool is_candidate(NodeIndex source, NodeIndex target) const;
  /// The candidates that the walks reach with the highest probability.
  std::vector<NodeIndex> reached(NodeIndex source, const ShortWalks& walks, std::size_t most,
                                 std::optional<TypeIndex> type) const;
  ChoiceSet choice_set_of(NodeIndex source, NodeIndex target) const;
  void fit();
  std::vector<Neighbour> best_of(const SourceFeatures& features, std::vector<NodeIndex> candidates,
                                 std::size_t k) const;

  RankingContext& context_;
  const Control& control_;
  RelationIndex relation_;
  bool uses_matrix_;
  /// For each node, the arcs of the relation that end there.
  std::vector<std::uint32_t> in_degree_;
  std::vector<bool> is_target_;
  std::vector<NodeIndex> targets_;
  LinkFeatures weights_ = {};
};

}  // namespace amble
