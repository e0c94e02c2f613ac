#pragma once

#include <filesystem>
#include <vector>

#include "amble/control.h"
#include "amble/model.h"

namespace amble {

struct NodeDrift {
  /// In the later model.
  NodeIndex node = kNoNode;
  /// 1 less the cosine of its two vectors: from 0 to 2. It is 1 if just one of them is zero.
  float drift = 0;
  bool operator==(const NodeDrift&) const = default;
};

/// How far each node that both models have has moved, once their spaces are aligned by the nodes that stayed.
/// The farthest come first. It takes vectors from any tool, also of different dimensions, and the result is
/// the same on any number of threads. Throws InputError if too few nodes are shared.
std::vector<NodeDrift> drift(const Model& earlier, const Model& later, const Control& control = {});

/// Writes node and drift as a .csv or .tsv table. `graph` is the later model's.
void save_drift(const Graph& graph, const std::vector<NodeDrift>& drifts, const std::filesystem::path& path,
                const Control& control = {});

}  // namespace amble
