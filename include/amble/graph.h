#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "amble/array.h"
#include "amble/string_list.h"

namespace amble {

using NodeIndex = std::uint32_t;
using ArcIndex = std::uint64_t;
using TypeIndex = std::uint16_t;
using RelationIndex = std::uint16_t;
using WordIndex = std::uint32_t;

inline constexpr NodeIndex kNoNode = std::numeric_limits<NodeIndex>::max();
inline constexpr RelationIndex kNoRelation = std::numeric_limits<RelationIndex>::max();
inline constexpr std::uint8_t kNoSide = 2;

struct Relation {
  std::string name;
  /// The relation of the arcs that run the other way: itself when symmetric, kNoRelation when directed.
  RelationIndex inverse = kNoRelation;
  /// Whether amble made it, as the inverse of a relation of the input.
  bool added = false;
  bool operator==(const Relation&) const = default;
};

/// Each node's text as words, in order and with repeats: node v has words[offsets[v], offsets[v + 1]).
struct Texts {
  StringList vocabulary;
  /// Empty when no node has text.
  Array<std::uint64_t> offsets;
  Array<WordIndex> words;

  bool empty() const { return words.empty(); }
  std::span<const WordIndex> of(NodeIndex node) const {
    if (empty()) return {};
    return {words.data() + offsets[node], words.data() + offsets[node + 1]};
  }
  bool operator==(const Texts&) const = default;
};

/// Numbers that describe some or all of the nodes, as they came from one source, in compressed sparse rows.
/// Node v has values[i] in the column indices[i] for each i in [offsets[v], offsets[v + 1]), in rising order
/// of column, and 0 in the other columns. NaN is a gap in a row; no value is 0 or infinite.
struct Features {
  /// A name for each column. A column of categories is one column of ones for each, such as "colour=red".
  StringList columns;
  /// For each node, 1 if it has a row here, even one of zeros. Otherwise it has no entries.
  Array<std::uint8_t> held;
  Array<std::uint64_t> offsets = {0};
  Array<std::uint32_t> indices;
  Array<float> values;
  /// The sentence model that made them from the nodes' texts; empty for the user's own.
  std::string text_model;

  /// Gaps are equal to each other.
  bool operator==(const Features& other) const;
};

/// A network in compressed sparse rows. It holds no labels, so that none can reach training. It is never
/// changed once built, and so is safe to share between threads.
///
/// An undirected link is two arcs, one each way; a self loop is one, or two when its relation's inverse is
/// another relation. Node v's arcs are [offsets[v], offsets[v + 1]), sorted by target and then relation,
/// without repeats, and each has a positive, finite weight.
struct Graph {
  StringList ids;
  bool directed = false;
  Array<ArcIndex> offsets = {0};
  Array<NodeIndex> targets;
  /// One for each arc, or empty when all weigh 1.
  Array<float> weights;

  /// Both empty when nodes have no types.
  std::vector<std::string> type_names;
  Array<TypeIndex> node_types;

  /// Both empty when links have no relations and nodes have no types.
  std::vector<Relation> relations;
  Array<RelationIndex> arc_relations;

  /// If the input's sources and targets share no id, as users and items do, 0 for each source, 1 for each
  /// target and kNoSide for a node without links. Empty otherwise, and where there are types or relations.
  Array<std::uint8_t> sides;

  Texts texts;
  /// What to call each node besides its id, for people to read; never trained on. Empty when no node has one.
  StringList titles;
  /// One for each source. Each type of node may have its own, and a node may have several.
  std::vector<Features> features;

  NodeIndex node_count() const { return static_cast<NodeIndex>(ids.size()); }
  ArcIndex arc_count() const { return targets.size(); }
  std::size_t degree(NodeIndex node) const { return offsets[node + 1] - offsets[node]; }
  std::span<const NodeIndex> neighbours(NodeIndex node) const {
    return {targets.data() + offsets[node], degree(node)};
  }
  float weight(ArcIndex arc) const { return weights.empty() ? 1.0F : weights[arc]; }
  TypeIndex type(NodeIndex node) const { return node_types.empty() ? TypeIndex{0} : node_types[node]; }
  RelationIndex relation(ArcIndex arc) const {
    return arc_relations.empty() ? RelationIndex{0} : arc_relations[arc];
  }
  bool operator==(const Graph&) const = default;
};

}  // namespace amble
