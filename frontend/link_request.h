#pragma once

#include <optional>
#include <string>
#include <vector>

#include "amble/queries.h"

namespace amble::frontend {

/// What a user asks of the predictor, in their own names and files.
struct LinkRequest {
  /// Those who ask, each with the basket. With only a basket, a stranger asks.
  std::vector<NodeIndex> nodes;
  std::optional<std::vector<std::string>> basket;
  /// In place of the nodes.
  std::optional<Input> queries;
  std::optional<Input> among;
  std::optional<Input> exclude;
};

struct ResolvedRequest {
  std::vector<Query> queries;
  Candidates candidates;
};

ResolvedRequest resolve(const LinkRequest& request, const NodeFinder& finder, const PredictOptions& options,
                        const ReadOptions& read_options, const Control& control);

}  // namespace amble::frontend
