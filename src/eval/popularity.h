#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <tuple>
#include <vector>

#include "amble/predict.h"

namespace amble {

/// The baseline that offers everyone the most linked nodes: by the relation that is asked for, or else by
/// nodes of the asker's kind. Like the predictor, it leaves out the asker and the links that it has.
class Popularity {
 public:
  /// Prepares for these queries. The graph must outlive it.
  Popularity(const Graph& graph, std::span<const Query> queries);

  /// The k most popular, and the earlier node first among equals.
  std::vector<NodeIndex> offers(const Query& query, std::size_t k) const;

 private:
  /// A relation, whether it is asked from its far end, and the asker's kind where there is no relation.
  using Key = std::tuple<RelationIndex, bool, TypeIndex>;
  Key key_of(const Query& query) const;
  TypeIndex kind_of(NodeIndex node) const { return kinds_.empty() ? TypeIndex{0} : kinds_[node]; }

  const Graph& graph_;
  Array<TypeIndex> kinds_;
  absl::flat_hash_map<Key, std::vector<NodeIndex>> rankings_;
};

}  // namespace amble
