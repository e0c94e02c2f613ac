#pragma once

#include <limits>
#include <string_view>
#include <vector>

#include "amble/graph_builder.h"
#include "graph/features.h"
#include "graph/id_index.h"

namespace amble {

inline constexpr TypeIndex kNoType = std::numeric_limits<TypeIndex>::max();

/// A few thousand links as they were given.
struct LinkBlock {
  /// Source, target, source, target.
  std::vector<NodeIndex> ends;
  /// Empty when all weigh 1.
  std::vector<float> weights;
  /// kNoRelation for a link without one; empty when none has one.
  std::vector<RelationIndex> relations;

  std::size_t size() const { return ends.size() / 2; }
  NodeIndex source(std::size_t link) const { return ends[2 * link]; }
  NodeIndex target(std::size_t link) const { return ends[2 * link + 1]; }
  float weight(std::size_t link) const { return weights.empty() ? 1.0F : weights[link]; }
  RelationIndex relation(std::size_t link) const { return relations.empty() ? kNoRelation : relations[link]; }
  void push_back(NodeIndex source, NodeIndex target, float weight, RelationIndex relation);

  /// Keeps the links whose position passes `test`.
  template <class Test>
  void keep_if(Test test) {
    LinkBlock kept;
    for (std::size_t link = 0; link < size(); ++link) {
      if (test(link)) kept.push_back(source(link), target(link), weight(link), relation(link));
    }
    *this = std::move(kept);
  }
};

/// A graph in the making: what the builder and every reader fill. Its checks throw InputError with the cause
/// and the remedy, to which the caller adds the place.
struct Draft {
  LinkRules rules;
  IdIndex ids;
  IdIndex type_names;
  /// May be shorter than `ids`; kNoType for a node without one.
  std::vector<TypeIndex> node_types;
  IdIndex relation_names;
  /// texts[i] belongs to text_nodes[i]. A node may have several.
  StringList texts;
  std::vector<NodeIndex> text_nodes;
  /// Likewise.
  StringList titles;
  std::vector<NodeIndex> title_nodes;
  std::vector<PlacedFeatures> features;
  std::vector<LinkBlock> links;
  ReadReport report;

  NodeIndex add_node(std::string_view id);
  /// An empty type, text, title or relation is none.
  void set_type(NodeIndex node, std::string_view type);
  void add_text(NodeIndex node, std::string_view text);
  void add_title(NodeIndex node, std::string_view title);
  void add_link(NodeIndex source, NodeIndex target, double weight, std::string_view relation = {});
};

void check_id(std::string_view id);
/// The index of `name`, or kNoRelation if it is empty.
RelationIndex add_relation(IdIndex& relation_names, std::string_view name);
/// The weight to store, which is 0 for a link that is to be dropped.
float checked_weight(double weight, const LinkRules& rules);

Graph finish(Draft draft, ReadReport& report, const Control& control);
Network finish(Draft draft, const Control& control);

}  // namespace amble
