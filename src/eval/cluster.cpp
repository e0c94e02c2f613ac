#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <mutex>
#include <optional>

#include "amble/error.h"
#include "amble/eval.h"
#include "base/compose.h"
#include "base/reported_loop.h"
#include "base/threads.h"
#include "eval/kmeans.h"
#include "eval/labelled.h"
#include "eval/metrics.h"
#include "eval/seeded.h"

namespace amble {
namespace {

/// The run of a repeat with the lowest inertia so far, and the earliest among equals.
struct LowestInertia {
  std::mutex mutex;
  std::size_t run = 0;
  Partition partition{{}, std::numeric_limits<double>::infinity()};

  void offer(std::size_t other_run, Partition other) {
    const std::scoped_lock lock(mutex);
    if (std::pair(other.inertia, other_run) >= std::pair(partition.inertia, run)) return;
    run = other_run;
    partition = std::move(other);
  }
};

/// On so many of the points, the restarts find much the same centres as on all.
std::optional<Points> sample_for_restarts(const Points& points, std::size_t k, Random random) {
  constexpr std::size_t kFewestPoints = 16384;
  constexpr std::size_t kPointsPerCentre = 256;
  const std::size_t size = std::max(kFewestPoints, kPointsPerCentre * k);
  if (points.size() <= 2 * size) return std::nullopt;
  return Points(
      points, std::span<const std::uint32_t>(permutation<std::uint32_t>(points.size(), random)).first(size));
}

/// For each repeat, the tightest of its restarts. If they ran on a sample, it then runs on to its end on all
/// points.
std::vector<Partition> tightest_partitions(const Points& points, std::size_t k, const ClusterOptions& options,
                                           const Control& control) {
  const Random random(static_cast<std::uint64_t>(options.seed));
  const std::optional<Points> sample = sample_for_restarts(points, k, random.stream("sample"));
  const Points& some = sample ? *sample : points;
  const auto restarts = static_cast<std::size_t>(options.restarts);
  std::vector<LowestInertia> repeats(static_cast<std::size_t>(options.repeats));
  const std::size_t runs = restarts * repeats.size();
  StageMeter meter({"clustering", {}, 0, runs * some.size() + (sample ? repeats.size() * points.size() : 0)},
                   control);
  const std::size_t together = std::clamp<std::size_t>(runs / (2 * worker_count()), 1, 5);
  parallel_blocks(runs, together, [&](std::size_t begin, std::size_t end) {
    std::vector<Random> randoms;
    for (std::size_t run = begin; run < end; ++run) randoms.push_back(random.stream(run));
    std::vector<Matrix> starts = k_means_plus_plus(some, k, randoms, control);
    for (std::size_t run = begin; run < end; ++run) {
      repeats[run / restarts].offer(run, k_means(some, std::move(starts[run - begin]), control));
      meter.add(some.size());
    }
  });
  std::vector<Partition> tightest(repeats.size());
  parallel_for(repeats.size(), [&](std::size_t repeat) {
    tightest[repeat] = std::move(repeats[repeat].partition);
    if (!sample) return;
    tightest[repeat] = k_means(points, std::move(tightest[repeat].centres), control);
    meter.add(points.size());
  });
  meter.finish();
  return tightest;
}

/// Largest first.
std::vector<std::uint64_t> sizes_of(const Partition& partition, std::size_t k) {
  std::vector<std::uint64_t> sizes(k);
  for (const std::uint32_t cluster : partition.clusters) ++sizes[cluster];
  std::ranges::sort(sizes, std::greater());
  return sizes;
}

}  // namespace

std::vector<Option> options_of(ClusterOptions& options) {
  return {
      {options.clusters, "clusters", "How many clusters to find; by default, one for each label", {2, 1e6}},
      {options.restarts, "restarts", "Runs of k-means in a repeat, of which the tightest counts", {1, 1000}},
      {options.repeats, "repeats", "Clusterings to score", {1, 1000}},
      skip_missing_option(options.skip_missing),
      seed_option(options.seed)};
}

Clustering cluster(const Model& model, const Labels& labels, const ClusterOptions& options,
                   const Control& control) {
  const Labelled labelled = match_labels(model, labels, checked(options).skip_missing, control);
  if (labelled.multi_label) {
    throw InputError("clustering needs one label a node, and some nodes have several. Score by classifying.");
  }
  const std::size_t count = labelled.nodes.size();
  const std::size_t k = options.clusters ? static_cast<std::size_t>(*options.clusters) : labelled.distinct;
  if (k > count)
    throw InputError(compose("{} is more than the {} labelled nodes",
                             mention("clusters", static_cast<std::int64_t>(k)), count));

  std::vector<NodeIndex> rows;
  std::vector<std::uint32_t> truth;
  for (const LabelledNode& node : labelled.nodes) {
    rows.push_back(node.node);
    truth.push_back(node.labels.front());
  }
  const Points points(model.vectors, rows);
  std::vector<Partition> repeats;
  with_threads(control, [&] { repeats = tightest_partitions(points, k, options, control); });

  std::vector<double> nmis;
  std::vector<double> smallest;
  for (const Partition& repeat : repeats) {
    nmis.push_back(normalized_mutual_information(truth, repeat.clusters));
    smallest.push_back(static_cast<double>(sizes_of(repeat, k).back()) / static_cast<double>(count));
  }
  const auto best = std::ranges::min_element(repeats, {}, &Partition::inertia);
  return {count, spread_of(nmis), spread_of(smallest), sizes_of(*best, k)};
}

}  // namespace amble
