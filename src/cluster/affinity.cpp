#include "cluster/affinity.h"

#include <algorithm>
#include <cmath>

#include "base/threads.h"
#include "linalg/normalise.h"
#include "search/nearest.h"

namespace amble {
namespace {

struct Affinity {
  std::uint32_t first;
  std::uint32_t second;
  float weight;
};

float cosine_of(const Affinity& pair, const Matrix& directions) {
  return kernels::dot(directions.row(pair.first).data(), directions.row(pair.second).data(),
                      directions.columns());
}

/// One node's ties count fully, unless they are far behind its best. Those only fill up the list of a node
/// whose own group is small, and would join it to another.
void weigh_nearest(std::span<Affinity> pairs, const Matrix& directions) {
  constexpr float kAsGoodAsBest = 0.7F;
  constexpr float kLeastCosine = 1e-3F;
  float best = 0;
  for (Affinity& pair : pairs) {
    pair.weight = std::max(cosine_of(pair, directions), kLeastCosine);
    best = std::max(best, pair.weight);
  }
  for (Affinity& pair : pairs) {
    const float share = std::min(pair.weight / (kAsGoodAsBest * best), 1.0F);
    pair.weight = share * share;
  }
}

/// `places` has each node's index among the members, or kNoNode.
std::vector<Affinity> nearest_pairs(const Matrix& vectors, std::span<const NodeIndex> members,
                                    std::span<const NodeIndex> places, const Matrix& directions,
                                    const Control& control) {
  // In a tiny network, more neighbours would reach across every cluster.
  const std::size_t k =
      std::min(kAffinityNeighbours, static_cast<std::size_t>(std::sqrt(static_cast<double>(members.size()))));
  std::vector<const float*> queries(members.size());
  std::ranges::transform(members, queries.begin(), [&](NodeIndex node) { return vectors.row(node).data(); });
  std::vector<Affinity> pairs(members.size() * k);
  const auto is_other = [&](std::size_t query, NodeIndex node) { return node != members[query]; };
  find_nearest({vectors, members, queries, k, is_other}, std::nullopt, control,
               [&](std::size_t query, const std::vector<Neighbour>& nearest) {
                 for (std::size_t at = 0; at < nearest.size(); ++at)
                   pairs[query * k + at] = {static_cast<std::uint32_t>(query), places[nearest[at].node]};
                 weigh_nearest(std::span(pairs).subspan(query * k, nearest.size()), directions);
               });
  return pairs;
}

/// The rows less their mean, at unit length: some methods' vectors all point much the same way.
Matrix centred_directions(const Matrix& units) {
  std::vector<double> sum(units.columns());
  for (std::size_t at = 0; at < units.rows(); ++at)
    std::ranges::transform(sum, units.row(at), sum.begin(), std::plus());
  Matrix directions = units.copy();
  parallel_for(units.rows(), [&](std::size_t at) {
    const std::span<float> row = directions.row(at);
    for (std::size_t column = 0; column < row.size(); ++column)
      row[column] -= static_cast<float>(sum[column] / static_cast<double>(units.rows()));
    normalise(row);
  });
  return directions;
}

void add_links(const Graph& graph, std::span<const NodeIndex> members, std::span<const NodeIndex> places,
               const Matrix& directions, std::vector<Affinity>& pairs) {
  const auto for_each_link = [&](const auto& visit) {
    for (const NodeIndex node : members) {
      for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
        const NodeIndex other = graph.targets[arc];
        // The root keeps a few heavy links from outweighing all others.
        if (places[other] != kNoNode && (graph.directed ? other != node : other > node))
          visit(places[node], places[other], std::sqrt(graph.weight(arc)));
      }
    }
  };
  double total = 0;
  double links = 0;
  for_each_link([&](NodeIndex /*first*/, NodeIndex /*second*/, float weight) {
    total += weight;
    ++links;
  });
  // In a sparse network a heavier link would outweigh all of a node's nearest, and make its two ends a
  // cluster.
  constexpr double kMutualNearest = 2;
  const double all_links = std::min(static_cast<double>(pairs.size()), kMutualNearest * links);
  for_each_link([&](NodeIndex first, NodeIndex second, float weight) {
    const float cosine = cosine_of({first, second}, directions);
    pairs.push_back({first, second, static_cast<float>(all_links / total * weight * cosine)});
  });
}

}  // namespace

SparseMatrix affinities(const Model& model, std::span<const NodeIndex> members, const Matrix& units,
                        const Control& control) {
  std::vector<NodeIndex> places(model.vectors.rows(), kNoNode);
  for (NodeIndex at = 0; at < members.size(); ++at) places[members[at]] = at;
  const Matrix directions = centred_directions(units);
  std::vector<Affinity> pairs = nearest_pairs(model.vectors, members, places, directions, control);
  add_links(*model.graph, members, places, directions, pairs);
  std::erase_if(pairs, [](const Affinity& pair) { return pair.weight <= 0; });

  std::vector<std::size_t> room(members.size());
  for (const Affinity& pair : pairs) {
    ++room[pair.first];
    ++room[pair.second];
  }
  SparseMatrix weights(members.size(), members.size(), [&](std::size_t row) { return room[row]; });
  for (const Affinity& pair : pairs) {
    for (const auto& [row, column] :
         {std::pair(pair.first, pair.second), std::pair(pair.second, pair.first)}) {
      weights.columns(row)[--room[row]] = column;
      weights.values(row)[room[row]] = pair.weight;
    }
  }
  return weights;
}

}  // namespace amble
