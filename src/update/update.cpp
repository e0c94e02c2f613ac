#include "amble/update.h"

#include <fmt/format.h>

#include <algorithm>

#include "amble/validation.h"
#include "base/memory.h"
#include "base/pages.h"
#include "base/reported_loop.h"
#include "base/threads.h"
#include "graph/text_features.h"
#include "graph/validation.h"
#include "io/model/model_parts.h"
#include "model/requirements.h"
#include "update/table_update.h"

namespace amble {
namespace {

/// The rows of `table` but the `removed` ones, which are in order, and then zeros up to `rows`.
Matrix with_rows(const Matrix& table, std::span<const NodeIndex> removed, std::size_t rows) {
  constexpr std::size_t kFloatsInTask = std::size_t{1} << 20U;
  require_memory(rows * table.columns() * sizeof(float), "the updated model");
  Matrix result(rows, table.columns());
  parallel_blocks(table.rows(), kFloatsInTask / table.columns() + 1, [&](std::size_t begin, std::size_t end) {
    for (auto next = std::ranges::lower_bound(removed, begin); begin < end; ++next) {
      const std::size_t stop = next == removed.end() ? end : std::min<std::size_t>(*next, end);
      std::copy_n(table.row(begin).data(), (stop - begin) * table.columns(),
                  result.row(begin - static_cast<std::size_t>(next - removed.begin())).data());
      if (stop == end) break;
      begin = stop + 1;
    }
  });
  return result;
}

/// A new relation starts as the identity, under which a link scores the product of its ends.
Matrix with_relations(const Matrix& matrices, const Graph& graph) {
  const std::size_t size = matrices.columns();
  Matrix longer = with_rows(matrices, {}, size * std::max<std::size_t>(graph.relations.size(), 1));
  for (std::size_t row = matrices.rows(); row < longer.rows(); ++row) longer.row(row)[row % size] = 1;
  return longer;
}

std::map<std::string, std::string> metadata_without(const Model& model, std::span<const NodeIndex> removed) {
  std::map<std::string, std::string> metadata = model.metadata;
  for (auto& [key, bytes] : metadata) {
    if (removed.empty() || !key.ends_with(kIdKindsSuffix) || bytes.size() < 2) continue;
    bytes.resize(model.graph->node_count());
    std::size_t left = 0;
    for (std::size_t node = 0; node < bytes.size(); ++node) {
      if (!std::ranges::binary_search(removed, node)) bytes[left++] = bytes[node];
    }
    bytes.resize(left);
  }
  return metadata;
}

/// Splits the removed nodes into the old model's and the change's.
void tell_origins(const Merged& merged, NodeIndex old_nodes, Updated& updated) {
  const auto& removed = merged.removed;
  updated.removed.assign(removed.begin(), std::ranges::lower_bound(removed, old_nodes));
  for (NodeIndex node = 0; node < merged.indices.size(); ++node) {
    const NodeIndex index = merged.indices[node];
    if (index >= old_nodes && !std::ranges::binary_search(removed, index)) updated.added.push_back(node);
  }
}

/// `spent` is the model's vectors if they may be used up, or else null.
Updated apply(const Model& model, Matrix* spent, const Graph& change, const UpdateOptions& options,
              const Control& control) {
  require_links(model, "update");
  validate_once(model.graph, control);
  validate(change, control);
  require_same_text_model(*model.graph, change);
  const std::optional<RelationMatrices> matrices = relation_matrices(model);
  announce("merging", control);
  Merged merged = merge(*model.graph, change);
  remove_from(merged, options.remove, control);
  Updated updated = {{.options = model.options, .history = model.history}, merged.counts};
  tell_origins(merged, model.graph->node_count(), updated);
  updated.model.metadata = metadata_without(model, updated.removed);
  auto& tables = updated.model.parameters.tables;
  for (const auto& [name, table] : model.parameters.tables) {
    if (name.starts_with(kPredictorPrefix)) tables[name] = table.copy();
  }
  const NodeIndex nodes = merged.graph.node_count();
  const auto old_nodes = static_cast<NodeIndex>(nodes - updated.added.size());
  const NodeChanges changes = changes_to_old_nodes(merged, old_nodes);
  const PlaceBy place_by = model.options.task == "roles" ? PlaceBy::kRoles : PlaceBy::kSurroundings;
  with_threads(control, [&] {
    announce("placing nodes", control);
    const UndirectedView adjacency(merged.graph);
    Matrix& vectors = updated.model.vectors;
    if (spent != nullptr && updated.removed.empty()) vectors = grown_in_place(*spent, nodes);
    if (vectors.rows() == 0) vectors = with_rows(model.vectors, updated.removed, nodes);
    const UpdateCounts counts =
        update_table(vectors, old_nodes, adjacency, changes, options.refine, place_by, control);
    updated.counts.unplaced_nodes = counts.unplaced_nodes;
    updated.counts.placed_old_nodes = counts.placed_old_nodes;
    updated.counts.moved_nodes = counts.moved_nodes;
    if (!matrices) return;
    tables[kDiscriminatorTable] = with_rows(matrices->nodes, updated.removed, nodes);
    update_table(tables[kDiscriminatorTable], old_nodes, adjacency, changes, options.refine, place_by,
                 control);
    tables[kRelationTable] = with_relations(matrices->matrices, merged.graph);
  });
  if (updated.counts.unplaced_nodes > 0) {
    control.note(fmt::format(
        "{} of the new nodes have no path to a node with a vector and no known word or feature, so their "
        "vectors are zero until a later update gives them one.",
        updated.counts.unplaced_nodes));
  }
  updated.model.graph = known_valid(std::make_shared<const Graph>(std::move(merged.graph)));
  return updated;
}

}  // namespace

std::vector<Option> options_of(UpdateOptions& options) {
  return {{options.refine, "refine",
           "Let the old nodes whose links, text or features change move, within the same space"}};
}

std::string to_text(const UpdateCounts& counts) {
  std::string text = fmt::format("New nodes: {}. New links: {}.", counts.new_nodes, counts.new_links);
  for (const auto& [what, count] : {std::pair("Links with a new weight", counts.reweighted_links),
                                    {"Old nodes with a new text", counts.changed_texts},
                                    {"Old nodes with new features", counts.changed_features},
                                    {"Removed nodes", counts.removed_nodes},
                                    {"Removed links", counts.removed_links},
                                    {"Old nodes given their first vector", counts.placed_old_nodes},
                                    {"Old nodes moved", counts.moved_nodes}}) {
    if (count > 0) text += fmt::format(" {}: {}.", what, count);
  }
  return text;
}

Updated update(const Model& model, const Graph& change, const UpdateOptions& options,
               const Control& control) {
  return apply(model, nullptr, change, options, control);
}

Updated update(Model&& model, const Graph& change, const UpdateOptions& options, const Control& control) {
  Model spent = std::move(model);
  return apply(spent, &spent.vectors, change, options, control);
}

}  // namespace amble
