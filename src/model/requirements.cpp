#include "model/requirements.h"

#include <fmt/format.h>

#include <algorithm>

#include "amble/error.h"

namespace amble {

void require_links(const Model& model, std::string_view command) {
  if (model.graph->arc_count() > 0) return;
  throw InputError(fmt::format(
      "{} needs the network's links, and these vectors came without them. Only a .amble model keeps them.",
      command));
}

void check_node(const Graph& graph, NodeIndex node) {
  if (node >= graph.node_count()) throw InputError(fmt::format("there is no node of index {}", node));
}

std::optional<RelationMatrices> relation_matrices(const Model& model) {
  const auto& tables = model.parameters.tables;
  if (!tables.contains(kDiscriminatorTable) || !tables.contains(kRelationTable)) return std::nullopt;
  const Matrix& nodes = tables.at(kDiscriminatorTable);
  const Matrix& matrices = tables.at(kRelationTable);
  const std::size_t size = nodes.columns();
  if (size == 0 || nodes.rows() != model.graph->node_count() || matrices.columns() != size ||
      matrices.rows() != size * std::max<std::size_t>(model.graph->relations.size(), 1)) {
    throw InputError("the model's relation matrices do not fit its graph");
  }
  return RelationMatrices{nodes, matrices};
}

}  // namespace amble
