#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "amble/control.h"
#include "amble/model.h"

namespace amble {

/// Throws InputError for vectors that came without their network. `command` is what needs it.
void require_links(const Model& model, std::string_view command);

/// Throws InputError for an index that is no node, and notes the first node whose vector is zero.
void check_query_nodes(const Model& model, std::span<const NodeIndex> nodes, const Control& control);

/// kDiscriminatorTable and kRelationTable, known to fit the graph.
struct RelationMatrices {
  const Matrix& nodes;
  const Matrix& matrices;
};

/// Nothing if the model has none. Throws InputError if their shapes are wrong.
std::optional<RelationMatrices> relation_matrices(const Model& model);

}  // namespace amble
