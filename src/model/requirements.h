#pragma once

#include <optional>
#include <string_view>

#include "amble/model.h"

namespace amble {

/// Throws InputError for vectors that came without their network. `command` is what needs it.
void require_links(const Model& model, std::string_view command);

/// Throws InputError for an index that is no node.
void check_node(const Graph& graph, NodeIndex node);

/// kDiscriminatorTable and kRelationTable, known to fit the graph.
struct RelationMatrices {
  const Matrix& nodes;
  const Matrix& matrices;
};

/// Nothing if the model has none. Throws InputError if their shapes are wrong.
std::optional<RelationMatrices> relation_matrices(const Model& model);

}  // namespace amble
