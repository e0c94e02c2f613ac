#pragma once

#include <vector>

#include "amble/model.h"
#include "support/networks.h"

namespace amble {

/// The communities of planted().
inline std::vector<std::uint32_t> in_turn(std::size_t nodes) {
  std::vector<std::uint32_t> groups(nodes);
  for (std::size_t node = 0; node < nodes; ++node) groups[node] = node % kCommunities;
  return groups;
}

/// Vectors without links, each at its group's random centre plus noise.
inline Model blobs(const std::vector<std::uint32_t>& groups, float noise) {
  constexpr std::size_t kDimensions = 21;
  Graph graph;
  Matrix vectors(groups.size(), kDimensions);
  Random random(5);
  for (std::size_t node = 0; node < groups.size(); ++node) {
    graph.ids.push_back(std::to_string(node));
    graph.offsets.push_back(0);
    Random centre = Random(6).stream(groups[node]);
    for (float& value : vectors.row(node)) value = centre.unit() - 0.5F + 3 * noise * (random.unit() - 0.5F);
  }
  return {.graph = std::make_shared<const Graph>(std::move(graph)), .vectors = std::move(vectors)};
}

}  // namespace amble
