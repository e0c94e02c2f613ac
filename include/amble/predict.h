#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "amble/search.h"
#include "amble/split.h"

namespace amble {

/// Whose links are wanted, and of what kind.
struct Query {
  /// kNoNode for someone whom the model has never seen.
  NodeIndex source = kNoNode;
  /// Nodes that the source links to, besides those in the graph.
  std::vector<NodeIndex> basket;
  /// kNoRelation for whichever is likely.
  RelationIndex relation = kNoRelation;
  /// Whether to ask from the far end, for links that lead to the source.
  bool incoming = false;
};

/// The query of a node and a relation's name, where "R^-1" asks R from its far end, and "" any relation.
/// Throws InputError for an unknown relation.
Query query_of(const Graph& graph, NodeIndex source, std::string_view relation);

/// What may be offered.
struct Candidates {
  /// Unset for all nodes.
  std::optional<std::vector<NodeIndex>> among;
  /// Nodes that no query is offered.
  std::vector<NodeIndex> excluded;
  /// Targets that their own source is not offered, by any relation.
  std::vector<Link> excluded_pairs;
};

class LinkScorer;

/// Ranks and scores links. A .amble file holds its fitted state, which load() keeps unless told
/// Keep::kVectorsOnly; for any other model the constructor fits it. Make it once and ask it often, from any
/// threads. The model must outlive it. No answer depends on the number of threads, or on the other queries.
class Predictor {
 public:
  /// Throws InputError if the model has no links.
  explicit Predictor(const Model& model, const Control& control = {});
  Predictor(Predictor&& other) noexcept;
  Predictor& operator=(Predictor&& other) noexcept;
  ~Predictor();

  /// For each query, the k likeliest links, best first. They repeat the relation and the end as it named
  /// them. A query without a relation takes options.relation, from whichever end suits its source.
  std::vector<std::vector<LikelyLink>> predict(std::span<const Query> queries,
                                               const PredictOptions& options = {},
                                               const Candidates& candidates = {},
                                               const Control& control = {}) const;

  /// The score that predict() gives each link; without a relation, that of the likeliest one. A link that the
  /// graph has is scored as if it were hidden, and from both ends if nothing tells them apart. NaN for a self
  /// loop, and where an end is kNoNode.
  std::vector<float> score(std::span<const Link> links, const Control& control = {}) const;

 private:
  friend class OpenModel;
  explicit Predictor(std::unique_ptr<const LinkScorer> scorer);

  std::unique_ptr<const LinkScorer> scorer_;
};

}  // namespace amble
