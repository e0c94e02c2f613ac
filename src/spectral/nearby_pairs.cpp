#include "spectral/nearby_pairs.h"

#include <algorithm>

namespace amble {
namespace {

// Enough to measure a mean over the pairs to about .01.
constexpr double kSampledNodes = 4096;
constexpr double kWalks = 6000;
// More walks from one node would only repeat its pairs.
constexpr double kMostWalksEach = 8;
// As far as from an author through a paper and a topic to another paper's author.
constexpr int kLongestWalk = 4;

}  // namespace

NearbyPairs sample_nearby_pairs(const Transitions& transitions, absl::FunctionRef<bool(NodeIndex)> holds,
                                std::span<const TypeIndex> kinds) {
  double holders = 0;
  for (NodeIndex node = 0; node < transitions.node_count(); ++node) holders += holds(node) ? 1 : 0;
  const double walks_each = std::min(kWalks / std::min(holders, kSampledNodes), kMostWalksEach);
  NearbyPairs sample;
  for (NodeIndex node = 0; node < transitions.node_count(); ++node) {
    if (!holds(node)) continue;
    Random own = Random().stream(node);
    if (own.fine_unit() * holders >= kSampledNodes) continue;
    sample.nodes.push_back(node);
    const auto walks = transitions.degree(node) == 0 ? 0 : static_cast<int>(walks_each + own.fine_unit());
    for (int walk = 0; walk < walks; ++walk) {
      Random random = own.stream(walk);
      NodeIndex reached = node;
      for (int step = 0; step < kLongestWalk; ++step) {
        reached = transitions.random_neighbour(reached, random);
        if (reached == node || !holds(reached) || (!kinds.empty() && kinds[reached] != kinds[node])) continue;
        sample.pairs.emplace_back(node, reached);
        break;
      }
    }
  }
  return sample;
}

}  // namespace amble
