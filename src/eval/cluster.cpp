#include <fmt/format.h>

#include <algorithm>

#include "amble/error.h"
#include "amble/eval.h"
#include "base/threads.h"
#include "eval/kmeans.h"
#include "eval/labelled.h"
#include "eval/metrics.h"
#include "eval/seeded.h"

namespace amble {
namespace {

struct Outcome {
  double inertia = 0;
  double nmi = 0;
  /// Largest first.
  std::vector<std::uint64_t> sizes;
};

Outcome outcome_of(const Partition& partition, std::size_t k, std::span<const std::uint32_t> truth) {
  std::vector<std::uint64_t> sizes(k);
  for (const std::uint32_t cluster : partition.clusters) ++sizes[cluster];
  std::ranges::sort(sizes, std::greater());
  return {partition.inertia, normalized_mutual_information(truth, partition.clusters), std::move(sizes)};
}

const Outcome& tightest(std::span<const Outcome> outcomes) {
  return *std::ranges::min_element(outcomes, {}, &Outcome::inertia);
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
  const auto restarts = static_cast<std::size_t>(checked(options).restarts);
  const Labelled labelled = match_labels(model, labels, options.skip_missing, control);
  if (labelled.multi_label) {
    throw InputError("clustering needs one label a node, and some nodes have several. Score by classifying.");
  }
  const std::size_t count = labelled.nodes.size();
  const std::size_t k = options.clusters ? static_cast<std::size_t>(*options.clusters) : labelled.distinct;
  if (k > count) throw InputError(fmt::format("--clusters {} is more than the {} labelled nodes", k, count));

  Matrix points(count, model.vectors.columns());
  std::vector<std::uint32_t> truth;
  for (const LabelledNode& node : labelled.nodes) {
    std::ranges::copy(model.vectors.row(node.node), points.row(truth.size()).begin());
    truth.push_back(node.labels.front());
  }
  const KMeans kmeans(std::move(points));
  const Random random(static_cast<std::uint64_t>(options.seed));
  std::vector<Outcome> outcomes(restarts * static_cast<std::size_t>(options.repeats));
  with_threads(control, [&] {
    parallel_for(outcomes.size(), [&](std::size_t run) {
      outcomes[run] = outcome_of(kmeans.run(k, random.stream(run), control), k, truth);
    });
  });

  std::vector<double> nmis;
  std::vector<double> smallest;
  for (std::size_t first = 0; first < outcomes.size(); first += restarts) {
    const Outcome& best = tightest(std::span(outcomes).subspan(first, restarts));
    nmis.push_back(best.nmi);
    smallest.push_back(static_cast<double>(best.sizes.back()) / static_cast<double>(count));
  }
  return {count, spread_of(nmis), spread_of(smallest), tightest(outcomes).sizes};
}

}  // namespace amble
