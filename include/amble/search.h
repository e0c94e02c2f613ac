#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "amble/control.h"
#include "amble/model.h"

namespace amble {

struct SimilarOptions {
  std::int64_t k = 10;
  std::optional<std::string> type;
};

std::vector<Option> options_of(SimilarOptions& options);

struct Neighbour {
  /// An index into Graph::ids.
  NodeIndex node = kNoNode;
  float score = 0;
  bool operator==(const Neighbour&) const = default;
};

/// The index of each id, in one pass over the graph's ids. An unknown id is an InputError that suggests
/// close spellings.
std::vector<NodeIndex> find_nodes(const Graph& graph, std::span<const std::string> ids);

/// For each of `nodes`, the k others of highest cosine by exact search: best first, and the earlier node
/// first among equals. A node whose vector is zero is never offered, and has no neighbours itself.
std::vector<std::vector<Neighbour>> similar(const Model& model, std::span<const NodeIndex> nodes,
                                            const SimilarOptions& options = {}, const Control& control = {});

}  // namespace amble
