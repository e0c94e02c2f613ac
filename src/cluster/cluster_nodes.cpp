// The vectors are first smoothed over a graph of nearest neighbours and links, which draws each cluster
// together whatever its shape. Given k, k-means then divides them. Otherwise the Louvain method divides that
// graph at every scale, and the division of the highest silhouette wins: no single resolution suits both
// three large clusters and a thousand small ones.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "amble/error.h"
#include "amble/groups.h"
#include "base/compose.h"
#include "base/memory.h"
#include "base/reported_loop.h"
#include "base/threads.h"
#include "cluster/affinity.h"
#include "cluster/louvain.h"
#include "cluster/silhouette.h"
#include "eval/kmeans.h"
#include "eval/seeded.h"
#include "graph/id_lookup.h"
#include "linalg/normalise.h"
#include "linalg/random_walk.h"

namespace amble {
namespace {

constexpr float kSmoothingOnward = 0.9F;
constexpr int kSmoothingSteps = 8;
// Of the time, about so much goes to finding the nearest.
constexpr double kSearchShare = 0.7;
constexpr double kFragmentResolution = 4;
constexpr double kLowestResolution = 0.125;
constexpr std::size_t kSilhouetteSample = 4096;
// Smoothing makes small clusters tight, real or not, so e times as many must raise the silhouette by this.
constexpr double kCostOfClusters = 0.07;

void smooth(Matrix& points, const RandomWalk& walk, const Control& control) {
  TallMatrix start(points.rows(), points.columns());
  start.write(0, points.values());
  walk.spread(start, kSmoothingOnward, kSmoothingSteps, control);
  start.read(0, points.values());
}

Communities by_silhouette(const SparseMatrix& weights, Matrix points, Random random, const Control& control) {
  parallel_for(points.rows(), [&](std::size_t row) { normalise(points.row(row)); });
  // Every scale starts from the same small fragments, and so works on a far smaller graph.
  const Communities fragments = move_nodes(weights, Communities::singletons(points.rows()),
                                           kFragmentResolution, random.stream("fragments"), control);
  const SparseMatrix between = aggregate(weights, fragments);
  const Matrix sums = community_sums(points, fragments);
  auto sample = permutation<std::uint32_t>(points.rows(), random.stream("sample"));
  sample.resize(std::min(sample.size(), kSilhouetteSample));

  // At a resolution of their number, fragments of equal weight and mostly inner ties stay apart.
  const double range = static_cast<double>(fragments.count) / kLowestResolution;
  const auto resolution = [](std::size_t scale) {
    return kLowestResolution * std::exp2(0.5 * static_cast<double>(scale));
  };
  std::vector<Communities> divisions(static_cast<std::size_t>(2 * std::log2(range)) + 1);
  std::vector<double> scores(divisions.size());
  parallel_for(divisions.size(), [&](std::size_t scale) {
    const Communities& division = divisions[scale] =
        louvain(between, resolution(scale), random.stream(scale), control);
    scores[scale] = silhouette(points, sample, fragments.merged(division), community_sums(sums, division)) -
                    kCostOfClusters * std::log(static_cast<double>(division.count));
  });
  const auto best = static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin());
  return move_nodes(weights, fragments.merged(divisions[best]), resolution(best), random, control);
}

Communities by_k_means(const Matrix& directions, std::size_t k, Random random, const Control& control) {
  // Restarts matter least, and cost most, where there are many points and centres.
  constexpr std::size_t kDistancesPerPass = 50'000'000;
  const Points points(directions, Communities::singletons(directions.rows()).of_node);
  std::vector<Partition> runs(std::clamp<std::size_t>(kDistancesPerPass / (points.size() * k), 1, 10));
  parallel_for(runs.size(), [&](std::size_t run) {
    const Random own = random.stream(run);
    runs[run] = k_means(points, std::move(k_means_plus_plus(points, k, {&own, 1}, control)[0]), control);
  });
  return {std::move(std::ranges::min_element(runs, {}, &Partition::inertia)->clusters), k};
}

Communities divide(const Model& model, std::span<const NodeIndex> members, const ClusterNodesOptions& options,
                   const Control& control) {
  if (members.size() == 1) return Communities::singletons(1);
  const std::uint64_t ties = members.size() * kAffinityNeighbours + model.graph->arc_count();
  require_memory(members.size() * kernels::padded_width(model.vectors.columns()) * 10 + ties * 28,
                 "clustering");
  const Random random(static_cast<std::uint64_t>(options.seed));
  Communities communities;
  with_threads(control, [&] {
    Matrix points(members.size(), kernels::padded_width(model.vectors.columns()));
    parallel_for(members.size(),
                 [&](std::size_t at) { normalise(model.vectors.row(members[at]), points.row(at)); });
    Timeline timeline(control);
    timeline.begin_part(kSearchShare);
    const RandomWalk walk(affinities(model, members, points, timeline.control()));
    announce("clustering", control);
    smooth(points, walk, control);
    communities = options.k ? by_k_means(points, static_cast<std::size_t>(*options.k), random, control)
                            : by_silhouette(walk.weights(), std::move(points), random, control);
  });
  return communities;
}

/// Renumbers the communities from the largest on, and returns the sizes of those that are not empty.
std::vector<std::uint64_t> sort_by_size(Communities& communities) {
  std::vector<std::uint64_t> sizes(communities.count);
  for (const std::uint32_t community : communities.of_node) ++sizes[community];
  Communities ranks = Communities::singletons(communities.count);
  std::vector<std::uint32_t> order = ranks.of_node;
  std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t community) { return sizes[community]; });
  for (std::uint32_t rank = 0; rank < order.size(); ++rank) ranks.of_node[order[rank]] = rank;
  communities = communities.merged(ranks);
  std::ranges::sort(sizes, std::greater());
  std::erase(sizes, 0);
  return sizes;
}

}  // namespace

std::vector<Option> options_of(ClusterNodesOptions& options) {
  return {{options.k, "k", "How many clusters to find; by default, as many as stand apart best", {1, 1e6}},
          {options.type, "type", "Cluster only nodes of this type"},
          seed_option(options.seed)};
}

NodeClusters cluster_nodes(const Model& model, const ClusterNodesOptions& options, const Control& control) {
  const Graph& graph = *model.graph;
  const std::optional<TypeIndex> type = type_named(graph, checked(options).type);
  NodeClusters result;
  std::vector<NodeIndex> members;
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    if (type && graph.type(node) != *type) continue;
    result.nodes.push_back(node);
    if (!is_zero(model.vectors.row(node))) members.push_back(node);
  }
  if (members.empty()) throw InputError("every node's vector is zero, so there is nothing to cluster");
  if (options.k && *options.k > std::ssize(members)) {
    throw InputError(
        compose("{} is more than the {} nodes to cluster", mention("k", *options.k), members.size()));
  }
  Communities communities = divide(model, members, options, control);
  result.sizes = sort_by_size(communities);
  std::size_t member = 0;
  for (const NodeIndex node : result.nodes) {
    const bool is_member = member < members.size() && members[member] == node;
    result.clusters.push_back(is_member ? communities.of_node[member++] : kUnclustered);
  }
  if (const std::size_t zeros = result.nodes.size() - members.size(); zeros > 0) {
    control.note(fmt::format("Nodes with a zero vector are in no cluster: {} of {}.",
                             fmt::group_digits(zeros), fmt::group_digits(result.nodes.size())));
  }
  if (options.k && std::ssize(result.sizes) < *options.k)
    control.note(
        fmt::format("The vectors differ too little for more clusters than {}.", result.sizes.size()));
  return result;
}

}  // namespace amble
