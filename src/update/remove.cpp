// Takes nodes and links out of a merged graph, with everything that would still tell of a removed node.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "amble/error.h"
#include "base/shown.h"
#include "graph/features.h"
#include "graph/id_lookup.h"
#include "graph/relations.h"
#include "update/merge.h"

namespace amble {
namespace {

/// The new index of each item that is kept, and kNoNode for the others.
std::vector<NodeIndex> renumbered(const std::vector<bool>& kept) {
  std::vector<NodeIndex> indices(kept.size(), kNoNode);
  NodeIndex next = 0;
  for (std::size_t index = 0; index < kept.size(); ++index) {
    if (kept[index]) indices[index] = next++;
  }
  return indices;
}

void keep_only(StringList& strings, const std::vector<bool>& kept) {
  StringList left;
  for (std::size_t index = 0; index < strings.size(); ++index) {
    if (kept[index]) left.push_back(strings[index]);
  }
  strings = std::move(left);
}

template <class Item>
void keep_only(Array<Item>& items, const std::vector<bool>& kept) {
  std::size_t left = 0;
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (kept[index]) items[left++] = items[index];
  }
  items.resize(left);
}

/// Also drops each word that no text has any more.
void keep_only(Texts& texts, const std::vector<bool>& kept) {
  Texts left = {.vocabulary = std::move(texts.vocabulary), .offsets = {0}};
  std::vector<bool> used(left.vocabulary.size());
  for (NodeIndex node = 0; node < kept.size(); ++node) {
    if (!kept[node]) continue;
    for (const WordIndex word : texts.of(node)) used[left.words.emplace_back(word)] = true;
    left.offsets.push_back(left.words.size());
  }
  const std::vector<NodeIndex> indices = renumbered(used);
  for (WordIndex& word : left.words) word = indices[word];
  keep_only(left.vocabulary, used);
  texts = left.empty() ? Texts() : std::move(left);
}

/// Also drops each category that no node has any more.
void keep_only(Features& features, const std::vector<bool>& kept) {
  Features left = {.columns = features.columns, .text_model = features.text_model};
  for (std::size_t node = 0; node < kept.size(); ++node) {
    if (kept[node]) copy_row(features, node, left);
  }
  std::vector<bool> used(left.columns.size());
  for (std::size_t column = 0; column < used.size(); ++column)
    used[column] = table_column(left.columns[column]) == left.columns[column];
  for (const std::uint32_t column : left.indices) used[column] = true;
  const std::vector<NodeIndex> indices = renumbered(used);
  for (std::uint32_t& column : left.indices) column = indices[column];
  keep_only(left.columns, used);
  features = std::move(left);
}

class Remover {
 public:
  explicit Remover(Merged& merged)
      : merged_(merged),
        graph_(merged.graph),
        kept_nodes_(graph_.node_count(), true),
        kept_arcs_(graph_.arc_count(), true) {}

  /// Returns those of its nodes and links that the graph lacks.
  std::vector<std::string> mark(const Removal& removal) {
    StringList ids;
    for (const std::string& id : removal.nodes) ids.push_back(id);
    for (const NamedLink& link : removal.links) {
      ids.push_back(link.source);
      ids.push_back(link.target);
    }
    const std::vector<NodeIndex> nodes = positions_in(graph_.ids, ids);
    auto next = nodes.begin();
    std::vector<std::string> missing;
    for (const std::string& id : removal.nodes) {
      if (const NodeIndex node = *next++; node != kNoNode) {
        kept_nodes_[node] = false;
      } else {
        missing.push_back(id);
      }
    }
    for (const NamedLink& link : removal.links) {
      const NodeIndex source = *next++;
      if (mark_link(source, *next++, link.relation)) continue;
      missing.push_back(link.source + " to " + link.target);
      if (!link.relation.empty()) missing.back() += " by " + link.relation;
    }
    return missing;
  }

  void remove() {
    indices_ = renumbered(kept_nodes_);
    follow_changes();
    remove_arcs();
    for (NodeIndex node = 0; node < kept_nodes_.size(); ++node) {
      if (!kept_nodes_[node]) merged_.removed.push_back(node);
    }
    merged_.counts.removed_nodes = merged_.removed.size();
    if (!merged_.removed.empty()) remove_nodes();
    forget_sides_of_unlinked();
  }

 private:
  /// A model without relations takes a link by any name.
  bool mark_link(NodeIndex source, NodeIndex target, const std::string& name) {
    if (source == kNoNode || target == kNoNode) return false;
    const bool any = name.empty() || graph_.relations.empty();
    const RelationIndex relation = any ? kNoRelation : find_relation(graph_, name);
    if (!any && relation == kNoRelation) return false;
    const RelationIndex inverse = any ? kNoRelation : graph_.relations[relation].inverse;
    if (!graph_.directed) mark_arcs(target, source, inverse);  // NOLINT(readability-suspicious-call-argument)
    if (mark_arcs(source, target, relation)) return true;
    if (graph_.directed || inverse == relation || !is_two_sided(relation)) return false;
    mark_arcs(target, source, relation);  // NOLINT(readability-suspicious-call-argument)
    return mark_arcs(source, target, inverse);
  }

  /// Whether no node is both a source and a target of it, so that "tea, ann, view" can only mean that ann
  /// viewed tea.
  bool is_two_sided(RelationIndex relation) {
    const auto [known, is_new] = two_sided_.try_emplace(relation, true);
    for (NodeIndex node = 0; is_new && known->second && node < graph_.node_count(); ++node) {
      const auto has = [&](RelationIndex wanted) {
        return std::ranges::any_of(std::views::iota(graph_.offsets[node], graph_.offsets[node + 1]),
                                   [&](ArcIndex arc) { return graph_.relation(arc) == wanted; });
      };
      known->second = !has(relation) || !has(graph_.relations[relation].inverse);
    }
    return known->second;
  }

  /// kNoRelation stands for all.
  bool mark_arcs(NodeIndex source, NodeIndex target, RelationIndex relation) {
    bool found = false;
    for (const ArcIndex arc : arcs_between(source, target)) {
      if (relation != kNoRelation && graph_.relation(arc) != relation) continue;
      kept_arcs_[arc] = false;
      found = true;
    }
    return found;
  }

  std::ranges::iota_view<ArcIndex, ArcIndex> arcs_between(NodeIndex source, NodeIndex target) const {
    const auto found = std::ranges::equal_range(graph_.neighbours(source), target);
    const auto first = static_cast<ArcIndex>(std::to_address(found.begin()) - graph_.targets.data());
    return std::views::iota(first, first + found.size());
  }

  void follow_changes() {
    std::erase_if(merged_.fresh_arcs, [&](const Arc& fresh) {
      const auto is_removed = [&](ArcIndex arc) {
        return graph_.relation(arc) == fresh.relation && !kept_arcs_[arc];
      };
      return !kept_nodes_[fresh.source] || !kept_nodes_[fresh.target] ||
             std::ranges::any_of(arcs_between(fresh.source, fresh.target), is_removed);
    });
    for (Arc& arc : merged_.fresh_arcs) {
      arc.source = indices_[arc.source];
      arc.target = indices_[arc.target];
    }
    for (std::vector<NodeIndex>* nodes : {&merged_.rewritten, &merged_.with_new_features}) {
      for (NodeIndex& node : *nodes) node = indices_[node];
      std::erase(*nodes, kNoNode);
    }
  }

  void remove_arcs() {
    Array<ArcIndex> offsets = {0};
    ArcIndex left = 0;
    for (NodeIndex node = 0; node < kept_nodes_.size(); ++node) {
      for (ArcIndex arc = graph_.offsets[node]; arc < graph_.offsets[node + 1]; ++arc) {
        const NodeIndex target = std::exchange(graph_.targets[arc], indices_[graph_.targets[arc]]);
        if (kept_arcs_[arc] && kept_nodes_[node] && kept_nodes_[target]) {
          ++left;
          continue;
        }
        kept_arcs_[arc] = false;
        merged_.counts.removed_links += stands_for_link(graph_, node, target, graph_.relation(arc)) ? 1 : 0;
        if (kept_nodes_[node]) merged_.bereft.push_back(indices_[node]);
        if (kept_nodes_[target] && graph_.directed) merged_.bereft.push_back(indices_[target]);
      }
      if (kept_nodes_[node]) offsets.push_back(left);
    }
    if (left == 0) throw InputError("no link of the model would be left; remove fewer, or train again");
    graph_.offsets = std::move(offsets);
    keep_only(graph_.targets, kept_arcs_);
    keep_only(graph_.weights, kept_arcs_);
    keep_only(graph_.arc_relations, kept_arcs_);
    drop_unit_weights(graph_);
  }

  void remove_nodes() {
    keep_only(graph_.ids, kept_nodes_);
    keep_only(graph_.titles, kept_nodes_);
    if (graph_.titles.bytes.empty()) graph_.titles = {};
    keep_only(graph_.node_types, kept_nodes_);
    keep_only(graph_.sides, kept_nodes_);
    keep_only(graph_.texts, kept_nodes_);
    for (Features& features : graph_.features) keep_only(features, kept_nodes_);
    std::erase_if(graph_.features, [](const Features& features) { return features.columns.empty(); });
  }

  void forget_sides_of_unlinked() {
    if (graph_.sides.empty()) return;
    std::vector<bool> is_target(graph_.node_count());
    for (const NodeIndex target : graph_.targets) is_target[target] = true;
    for (const NodeIndex node : merged_.bereft) {
      if (graph_.degree(node) == 0 && !is_target[node]) graph_.sides[node] = kNoSide;
    }
  }

  Merged& merged_;
  Graph& graph_;
  std::vector<bool> kept_nodes_;
  std::vector<bool> kept_arcs_;
  std::vector<NodeIndex> indices_;
  std::map<RelationIndex, bool> two_sided_;
};

}  // namespace

void remove_from(Merged& merged, const Removal& removal, const Control& control) {
  if (removal.nodes.empty() && removal.links.empty()) return;
  Remover remover(merged);
  const std::vector<std::string> missing = remover.mark(removal);
  remover.remove();
  merged.counts.not_found = missing.size();
  if (missing.empty()) return;
  control.note(fmt::format("Of what was to be removed, the model does not have {}: {}", missing.size(),
                           listed(missing)));
}

}  // namespace amble
