// Structural roles, from a few statistics of each node's surroundings (as in ReFeX: Henderson et al., KDD
// 2011). None of them says where in the network a node lies, and each is ranked among all nodes, so the hubs
// of two components come out alike.

#include <algorithm>
#include <cmath>

#include "base/threads.h"
#include "linalg/normalise.h"
#include "linalg/standardiser.h"
#include "methods/auto/parts.h"
#include "spectral/rank_bumps.h"

namespace amble {
namespace {

enum Statistic : std::uint8_t {
  kLogDegree,
  // The share of the pairs of its neighbours that are linked: low for a broker.
  kClustering,
  // Of the neighbours' log degrees.
  kNeighbourMean,
  kNeighbourSpread,
  kLogTwoStepWalks,
  // The sum of 1 / degree over its neighbours: how many depend on it.
  kLogDependants,
  // The neighbours' means of two of the above.
  kTwoStepMean,
  kNeighbourClustering,
  // These tell nothing in a network without direction or weights, and then vanish.
  kOutgoingShare,
  kLogMeanWeight,
  kStatistics
};

constexpr std::size_t kRoleBumps = 4;
static_assert(kStatistics * kRoleBumps == kRoleDimensions);
// The number of links says more of a role than any one other statistic.
constexpr float kDegreeWeight = 2;
// A node with more pairs of neighbours has its clustering estimated from this many.
constexpr std::size_t kMostPairs = 120;

class RoleStatistics {
 public:
  explicit RoleStatistics(const Sources& sources)
      : graph_(sources.graph), transitions_(sources.transitions), values_(graph_.node_count(), kStatistics) {
    for_linked_nodes([&](NodeIndex node, std::span<float> row) { measure_own(node, row); });
    for_linked_nodes([&](NodeIndex node, std::span<float> row) { measure_neighbours(node, row); });
    for_linked_nodes([&](NodeIndex node, std::span<float> row) {
      row[kTwoStepMean] = mean_around(node, [](auto other) { return other[kNeighbourMean]; });
      row[kNeighbourClustering] = mean_around(node, [](auto other) { return other[kClustering]; });
    });
  }

  // Rounded, so that the order of a sum cannot part equal nodes in rank.
  float of(std::size_t node, std::size_t statistic) const {
    return std::round(1024 * values_.row(node)[statistic]);
  }

 private:
  void for_linked_nodes(absl::FunctionRef<void(NodeIndex, std::span<float>)> body) {
    parallel_blocks(values_.rows(), 256, [&](std::size_t begin, std::size_t end) {
      for (auto node = static_cast<NodeIndex>(begin); node < end; ++node) {
        if (transitions_.degree(node) > 0) body(node, values_.row(node));
      }
    });
  }

  template <class Value>
  float mean_around(NodeIndex node, Value value) const {
    const std::size_t links = transitions_.degree(node);
    double total = 0;
    for (std::size_t link = 0; link < links; ++link)
      total += value(values_.row(transitions_.neighbour(node, link)));
    return static_cast<float>(total / static_cast<double>(links));
  }

  float clustering(NodeIndex node) const {
    const std::size_t links = transitions_.degree(node);
    const std::size_t pairs = links * (links - 1) / 2;
    float closed = 0;
    const auto test = [&](std::size_t first, std::size_t second) {
      closed +=
          transitions_.are_linked(transitions_.neighbour(node, first), transitions_.neighbour(node, second))
              ? 1
              : 0;
    };
    for (std::size_t first = 0; first < links && pairs <= kMostPairs; ++first) {
      for (std::size_t second = 0; second < first; ++second) test(first, second);
    }
    Random random;
    for (std::size_t pair = 0; pair < kMostPairs && pairs > kMostPairs; ++pair) {
      const std::size_t first = random.below(links);
      test(first, (first + 1 + random.below(links - 1)) % links);
    }
    return closed / static_cast<float>(std::clamp<std::size_t>(pairs, 1, kMostPairs));
  }

  void measure_own(NodeIndex node, std::span<float> row) const {
    const auto links = static_cast<float>(transitions_.degree(node));
    row[kLogDegree] = std::log(links);
    row[kClustering] = clustering(node);
    row[kOutgoingShare] = static_cast<float>(graph_.degree(node)) / links;
    row[kLogMeanWeight] = static_cast<float>(std::log(transitions_.total_weight(node) / links));
  }

  void measure_neighbours(NodeIndex node, std::span<float> row) const {
    const float mean = mean_around(node, [](auto other) { return other[kLogDegree]; });
    row[kNeighbourMean] = mean;
    row[kNeighbourSpread] =
        std::sqrt(mean_around(node, [&](auto other) { return std::pow(other[kLogDegree] - mean, 2); }));
    row[kLogTwoStepWalks] =
        row[kLogDegree] + std::log(mean_around(node, [](auto other) { return std::exp(other[kLogDegree]); }));
    row[kLogDependants] =
        row[kLogDegree] +
        std::log(mean_around(node, [](auto other) { return std::exp(-other[kLogDegree]); }));
  }

  const Graph& graph_;
  const Transitions& transitions_;
  Matrix values_;
};

}  // namespace

Part role_part(PartShape shape, const Sources& sources, Collective* ranks) {
  const RoleStatistics statistics(sources);
  const std::size_t nodes = sources.graph.node_count();
  std::vector<RankBumps> bumps;
  for (std::size_t statistic = 0; statistic < kStatistics; ++statistic) {
    std::vector<float> values;
    for (std::size_t node = 0; node < nodes; ++node) {
      if (sources.transitions.degree(node) > 0) values.push_back(statistics.of(node, statistic));
    }
    bumps.emplace_back(std::move(values));
  }
  Part part = {TallMatrix(nodes, kernels::padded_width(kRoleDimensions), ranks), shape};
  part.rows.edit_rows([&](std::size_t node, std::span<float> row) {
    if (sources.transitions.degree(node) == 0) return;
    for (std::size_t statistic = 0; statistic < kStatistics; ++statistic)
      bumps[statistic].encode(statistics.of(node, statistic),
                              row.subspan(statistic * kRoleBumps, kRoleBumps));
    scale(row.subspan(kLogDegree * kRoleBumps, kRoleBumps), kDegreeWeight);
  });
  standardise(part.rows);
  return part;
}

}  // namespace amble
