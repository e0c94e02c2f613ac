#pragma once

#include <span>
#include <vector>

#include "amble/update.h"

namespace amble {

struct Arc {
  NodeIndex source = kNoNode;
  NodeIndex target = kNoNode;
  RelationIndex relation = 0;
  float weight = 1;
};

struct Merged {
  Graph graph;
  /// The arcs that are new, or have a new weight.
  std::vector<Arc> fresh_arcs;
  /// The old nodes whose text is new or different, in order.
  std::vector<NodeIndex> rewritten;
  /// The same for features.
  std::vector<NodeIndex> with_new_features;
  UpdateCounts counts;
  /// The index of each node of the change, and the removed nodes in order, both as before the removal.
  std::vector<NodeIndex> indices;
  std::vector<NodeIndex> removed;
  /// The nodes that lost links, once for each.
  std::vector<NodeIndex> bereft;
};

/// `old` with `change` added. Every node, type, relation and word of `old` keeps its index. A weight or a
/// text that the change gives replaces the old one, so that merging the same change again does nothing.
Merged merge(const Graph& old, const Graph& change);

/// Takes nodes and links out, and notes those that are not there. The other nodes keep their order, and types
/// and relations their indices. Throws InputError if no link would be left.
void remove_from(Merged& merged, const Removal& removal, const Control& control);

/// Empties the weights if all are 1.
void drop_unit_weights(Graph& graph);
/// The relation of this name, in any of its spellings; or kNoRelation.
RelationIndex find_relation(const Graph& graph, const std::string& name);

/// Gives the newly linked nodes of `merged` their sides, or empties the sides if a new link does not cross.
void merge_sides(const Graph& old, const Graph& change, std::span<const NodeIndex> nodes, Merged& merged);

/// Gives the new nodes of `merged` their types, adds the change's new types and relations, and returns its
/// arcs under merged's indices, with their inverses, in any order and perhaps twice. `nodes` has the merged
/// index of each node of the change.
std::vector<Arc> translate_arcs(const Graph& old, const Graph& change, std::span<const NodeIndex> nodes,
                                Graph& merged);

/// Gives `merged`, whose nodes and types are complete, the features of both. Columns are matched by name, and
/// a matrix's by their number. Throws InputError for columns that the model lacks for such nodes, unless it
/// has none.
void merge_features(const Graph& old, const Graph& change, std::span<const NodeIndex> nodes, Merged& merged);

}  // namespace amble
