#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/requirements.h"
#include "predict/choice_model.h"
#include "predict/link_census.h"
#include "predict/short_walks.h"
#include "search/nearest.h"

namespace amble {

/// What the rankers of all relations share.
struct RankingGround {
  /// For use inside with_threads().
  RankingGround(const Model& trained, bool one_relation);

  const Model& model;
  /// Whether a pair that another relation links is still open.
  bool per_relation;
  LinkCensus census;
  Surroundings around;
  std::optional<RelationMatrices> matrices;

  /// The calling thread's own.
  ShortWalks& walks();

 private:
  std::vector<std::unique_ptr<ShortWalks>> walks_;
};

/// Ranks the targets of one relation, by the mean of two softmax models fitted on a sample of its own links:
/// one of the vectors and popularity, one of short walks and popularity. A walk can pretend that a link is
/// not there, while the vectors were trained on it; fitted together, the vectors would take all the credit.
class Ranker {
 public:
  /// The relation must have arcs. `ground` and `control` must outlive this.
  Ranker(RankingGround& ground, RelationIndex relation, const Control& control);

  /// Gives `found` the k best new targets of each source, with their shares among the candidates.
  void rank(std::span<const NodeIndex> sources, std::size_t k, std::optional<TypeIndex> type,
            std::optional<bool> exact, Found found) const;

 private:
  class View;

  bool is_open(NodeIndex source, NodeIndex target) const;
  /// The open targets that the walks reach best.
  std::vector<NodeIndex> reached(NodeIndex source, const ShortWalks& walks, std::size_t most,
                                 std::optional<TypeIndex> type) const;
  LinkChoice choice_behind(NodeIndex source, NodeIndex target) const;
  void fit();
  std::vector<Neighbour> best_of(const View& view, std::vector<NodeIndex> candidates, std::size_t k) const;

  RankingGround& ground_;
  const Control& control_;
  RelationIndex relation_;
  bool uses_matrix_;
  /// For each node, the arcs of the relation that end there.
  std::vector<std::uint32_t> popularity_;
  std::vector<bool> is_target_;
  std::vector<NodeIndex> targets_;
  Clues weights_ = {};
};

}  // namespace amble
