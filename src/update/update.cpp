#include "amble/update.h"

#include <fmt/format.h>

#include <algorithm>

#include "amble/validation.h"
#include "base/memory.h"
#include "base/threads.h"
#include "graph/text_features.h"
#include "model/requirements.h"
#include "update/merge.h"
#include "update/placer.h"

namespace amble {
namespace {

/// How often new nodes are placed again once their new neighbours have places too.
constexpr int kSweeps = 2;

/// The new links of one old node, and whether its text and its features changed.
struct NodeChange {
  std::vector<Edge> edges;
  bool text = false;
  bool features = false;
};

std::map<NodeIndex, NodeChange> changes_to_old_nodes(const Merged& merged, NodeIndex old_nodes) {
  std::map<NodeIndex, NodeChange> changes;
  for (const Arc& arc : merged.fresh_arcs) {
    if (arc.source < old_nodes) changes[arc.source].edges.push_back({arc.target, arc.weight});
    if (arc.target < old_nodes && merged.graph.directed)
      changes[arc.target].edges.push_back({arc.source, arc.weight});
  }
  for (const NodeIndex node : merged.rewritten) changes[node].text = true;
  for (const NodeIndex node : merged.with_new_features) changes[node].features = true;
  return changes;
}

Matrix with_rows(const Matrix& table, std::size_t rows) {
  require_memory(rows * table.columns() * sizeof(float), "the updated model");
  Matrix longer(rows, table.columns());
  parallel_blocks(table.size(), std::size_t{1} << 20U, [&](std::size_t begin, std::size_t end) {
    std::copy(table.data() + begin, table.data() + end, longer.data() + begin);
  });
  return longer;
}

/// Adds a row for each new node to a table of node vectors, and refines the old nodes in `changes`.
class TableUpdate {
 public:
  TableUpdate(const Graph& old, const Matrix& old_table, const UndirectedView& adjacency,
              const std::map<NodeIndex, NodeChange>& changes, const Control& control)
      : adjacency_(adjacency),
        changes_(changes),
        control_(control),
        table_(with_rows(old_table, adjacency.graph().node_count())),
        old_nodes_(old.node_count()),
        nodes_(nodes_to_place()),
        placer_(old.texts, old_table, adjacency, table_, nodes_) {}

  Matrix run() && {
    const auto fresh = std::span(nodes_).subspan(changes_.size());
    place_breadth_first(fresh);
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
      std::vector<NodeIndex> dependent;
      std::ranges::copy_if(fresh, std::back_inserter(dependent),
                           [&](NodeIndex node) { return !new_neighbours(node).empty(); });
      place(dependent);
    }
    update_rows(std::span(nodes_).first(changes_.size()), std::bind_front(&TableUpdate::refined, this));
    return std::move(table_);
  }

 private:
  std::vector<NodeIndex> nodes_to_place() const {
    std::vector<NodeIndex> nodes;
    for (const auto& [node, change] : changes_) nodes.push_back(node);
    for (NodeIndex node = old_nodes_; node < table_.rows(); ++node) nodes.push_back(node);
    return nodes;
  }

  std::vector<NodeIndex> new_neighbours(NodeIndex node) const {
    std::vector<NodeIndex> nodes;
    adjacency_.for_sampled_edges(node, adjacency_.degree(node), [&](Edge edge) {
      if (edge.node >= old_nodes_) nodes.push_back(edge.node);
    });
    return nodes;
  }

  /// Works out all the rows before it changes any, so that the order does not matter. Returns those changed.
  std::vector<NodeIndex> update_rows(std::span<const NodeIndex> nodes,
                                     const std::function<bool(NodeIndex, std::span<float>)>& row_of) {
    Matrix rows(nodes.size(), table_.columns());
    std::vector<NodeIndex> changed(nodes.begin(), nodes.end());
    parallel_for(nodes.size(), [&](std::size_t index) {
      control_.throw_if_cancelled();
      if (!row_of(nodes[index], rows.row(index)) || is_zero(rows.row(index))) changed[index] = kNoNode;
    });
    for (std::size_t index = 0; index < nodes.size(); ++index) {
      if (changed[index] != kNoNode) std::ranges::copy(rows.row(index), table_.row(nodes[index]).begin());
    }
    std::erase(changed, kNoNode);
    return changed;
  }

  bool placed(NodeIndex node, std::span<float> row) const {
    return placer_.place(node, placer_.edges_of(node), adjacency_.graph().texts.of(node), true, row);
  }

  std::vector<NodeIndex> place(std::span<const NodeIndex> nodes) {
    return update_rows(nodes, std::bind_front(&TableUpdate::placed, this));
  }

  /// Places the nodes that touch the old network, then those that touch them, and so on.
  void place_breadth_first(std::span<const NodeIndex> fresh) {
    for (std::vector<NodeIndex> frontier(fresh.begin(), fresh.end()); !frontier.empty();) {
      const std::vector<NodeIndex> done = place(frontier);
      frontier.clear();
      for (const NodeIndex node : done) {
        std::ranges::copy_if(new_neighbours(node), std::back_inserter(frontier),
                             [&](NodeIndex next) { return is_zero(table_.row(next)); });
      }
      std::ranges::sort(frontier);
      frontier.erase(std::unique(frontier.begin(), frontier.end()), frontier.end());
    }
  }

  /// e += s (p - e), where p is inferred from the new links, text and features alone, and s is their share of
  /// all the node's links, counting its text, its features and its old vector as one link each.
  bool refined(NodeIndex node, std::span<float> row) const {
    const std::span<const float> before = table_.row(node);
    if (is_zero(before)) return placed(node, row);
    const NodeChange& change = changes_.at(node);
    const std::span<const WordIndex> words = adjacency_.graph().texts.of(node);
    if (!placer_.place(node, change.edges, words.first(change.text ? words.size() : 0), change.features, row))
      return false;
    const bool has_features = std::ranges::any_of(
        adjacency_.graph().features, [&](const Features& features) { return features.held[node] != 0; });
    const float share =
        static_cast<float>(change.edges.size() + (change.text ? 1 : 0) + (change.features ? 1 : 0)) /
        static_cast<float>(adjacency_.degree(node) + (words.empty() ? 1 : 2) + (has_features ? 1 : 0));
    for (std::size_t at = 0; at < row.size(); ++at) row[at] = before[at] + share * (row[at] - before[at]);
    return true;
  }

  const UndirectedView& adjacency_;
  const std::map<NodeIndex, NodeChange>& changes_;
  const Control& control_;
  Matrix table_;
  NodeIndex old_nodes_;
  /// The changed old nodes, and then the new ones.
  std::vector<NodeIndex> nodes_;
  Placer placer_;
};

/// A new relation starts as the identity, under which a link scores the product of its ends.
Matrix with_relations(const Matrix& matrices, const Graph& graph) {
  const std::size_t size = matrices.columns();
  Matrix longer = with_rows(matrices, size * std::max<std::size_t>(graph.relations.size(), 1));
  for (std::size_t row = matrices.rows(); row < longer.rows(); ++row) longer.row(row)[row % size] = 1;
  return longer;
}

void count_and_note(const Matrix& old_vectors, const Merged& merged,
                    const std::map<NodeIndex, NodeChange>& changes, Updated& updated,
                    const Control& control) {
  const Matrix& vectors = updated.model.vectors;
  UpdateCounts& counts = updated.counts;
  for (std::size_t node = old_vectors.rows(); node < vectors.rows(); ++node)
    counts.unplaced_nodes += is_zero(vectors.row(node)) ? 1 : 0;
  for (const auto& entry : changes)
    counts.moved_nodes += std::ranges::equal(old_vectors.row(entry.first), vectors.row(entry.first)) ? 0 : 1;
  if (counts.unplaced_nodes > 0) {
    control.note(fmt::format(
        "{} of the new nodes have no path to an old node and no known word or feature, so their vectors "
        "are zero. Training again places those that have links.",
        counts.unplaced_nodes));
  }
  const auto was_unknown = [&](NodeIndex node) {
    return node < old_vectors.rows() && is_zero(vectors.row(node));
  };
  if (changes.empty() && (std::ranges::any_of(merged.fresh_arcs, was_unknown, &Arc::target) ||
                          std::ranges::any_of(merged.fresh_arcs, was_unknown, &Arc::source) ||
                          std::ranges::any_of(merged.rewritten, was_unknown) ||
                          std::ranges::any_of(merged.with_new_features, was_unknown))) {
    control.note("Some old nodes whose vectors are zero now have links, text or features; " +
                 mention("refine", true) + " would place them.");
  }
}

}  // namespace

std::vector<Option> options_of(UpdateOptions& options) {
  return {{options.refine, "refine",
           "Let the old nodes that gain links, text or features move, within the same space"}};
}

std::string to_text(const UpdateCounts& counts) {
  std::string text = fmt::format("New nodes: {}. New links: {}.", counts.new_nodes, counts.new_links);
  if (counts.reweighted_links > 0)
    text += fmt::format(" Links with a new weight: {}.", counts.reweighted_links);
  if (counts.changed_texts > 0) text += fmt::format(" Old nodes with a new text: {}.", counts.changed_texts);
  if (counts.changed_features > 0)
    text += fmt::format(" Old nodes with new features: {}.", counts.changed_features);
  if (counts.moved_nodes > 0) text += fmt::format(" Old nodes moved: {}.", counts.moved_nodes);
  return text;
}

Updated update(const Model& model, const Graph& change, const UpdateOptions& options,
               const Control& control) {
  require_links(model, "update");
  const Graph& old = *model.graph;
  validate(old, control);
  validate(change, control);
  require_same_text_model(old, change);
  const std::optional<RelationMatrices> matrices = relation_matrices(model);
  Merged merged = merge(old, change);
  Updated updated = {{.options = model.options, .history = model.history, .metadata = model.metadata},
                     merged.counts};
  const auto changes =
      options.refine ? changes_to_old_nodes(merged, old.node_count()) : std::map<NodeIndex, NodeChange>();
  with_threads(control, [&] {
    const UndirectedView adjacency(merged.graph);
    updated.model.vectors = TableUpdate(old, model.vectors, adjacency, changes, control).run();
    if (!matrices) return;
    auto& tables = updated.model.parameters.tables;
    tables[kDiscriminatorTable] = TableUpdate(old, matrices->nodes, adjacency, changes, control).run();
    tables[kRelationTable] = with_relations(matrices->matrices, merged.graph);
  });
  count_and_note(model.vectors, merged, changes, updated, control);
  updated.model.graph = std::make_shared<const Graph>(std::move(merged.graph));
  return updated;
}

}  // namespace amble
