#pragma once

#include <optional>
#include <vector>

#include "amble/predict.h"
#include "predict/link_scorer.h"

namespace amble {

/// A Query in the terms of a LinkScorer.
struct Request {
  NodeIndex source = kNoNode;
  /// Sorted, distinct, and without the source's own links in the channel.
  std::vector<NodeIndex> basket;
  std::vector<Channel> channels;
  /// As the answers are to name them.
  RelationIndex relation = kNoRelation;
  bool incoming = false;
  /// Where any of several relations would do: the nodes that one of them links already, sorted.
  std::vector<NodeIndex> linked;
};

/// Turns queries into requests, and says which nodes a call's options and candidates let each be offered.
class Requests {
 public:
  /// Throws InputError for an unknown type or relation. The arguments must outlive it.
  Requests(const LinkScorer& scorer, const PredictOptions& options, const Candidates& candidates);

  Request of(const Query& query) const;
  /// The relation by which an answer names the link to this target.
  RelationIndex relation_to(const Request& request, LinkEnd end, NodeIndex target) const;
  /// Whether the target passes the options and the candidates, be it linked already or not.
  bool admits(const Request& request, LinkEnd end, NodeIndex target) const;
  /// Whether the target is linked already in a way that counts: by the relation asked for, or else by any.
  bool is_linked(const Request& request, Channel channel, NodeIndex target) const;

  /// Sorted and distinct.
  const std::optional<std::vector<NodeIndex>>& among() const { return among_; }
  /// At least as many as are excluded for this source.
  std::size_t excluded_count(NodeIndex source) const;

 private:
  std::vector<NodeIndex> linked_nodes(NodeIndex source, bool incoming) const;
  bool suits_far_end(NodeIndex source, RelationIndex relation) const;
  RelationIndex forward_relation(const Request& request) const;

  const LinkScorer& scorer_;
  const Graph& graph_;
  const LinkLists& links_;
  const LinkSchema& schema_;
  std::optional<TypeIndex> type_;
  /// From the options, for the queries that name no relation.
  Query usual_;
  std::optional<std::vector<NodeIndex>> among_;
  std::vector<NodeIndex> excluded_;
  std::vector<std::pair<NodeIndex, NodeIndex>> excluded_pairs_;
};

}  // namespace amble
