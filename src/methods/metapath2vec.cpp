// metapath2vec (Dong, Chawla and Swami, KDD 2017): DeepWalk's objective on walks that follow metapaths. The
// "++" form draws each negative from the type of the context.
// Memory: one or two rows a node, and a second copy of the arcs. The tuned preset starts walks at every step
// of a metapath, not only its first, and uses weight decay and smoothing.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "methods/skip_gram.h"
#include "sampling/metapath_walker.h"

namespace amble {
namespace {

TrainOptions metapath2vec_defaults(const Graph& /*graph*/, const TrainOptions& given) {
  TrainOptions options = skip_gram_defaults(given, {128, 10, is_paper(given) ? 100 : 80, 7}, "ns");
  options.metapath.emplace();
  if (options.loss == "ns") options.typed_negatives = false;
  return options;
}

std::string_view metapath2vec_obstacle(const Graph& graph) {
  return graph.relations.empty() ? "it needs a type column for the nodes or a relation column for the edges"
                                 : "";
}

std::unique_ptr<MetapathWalker> metapath_walker(const Graph& graph, const TrainOptions& options) {
  std::vector<Metapath> paths;
  for (const std::string& text : options.metapath.value()) paths.push_back(parse_metapath(graph, text));
  if (paths.empty()) paths = schema_metapaths(graph);
  return std::make_unique<MetapathWalker>(graph, std::move(paths), !is_paper(options));
}

std::unique_ptr<Walker> metapath2vec_walker(const Graph& graph, const TrainOptions& options) {
  return metapath_walker(graph, options);
}

Footprint metapath2vec_memory(const Graph& graph, const TrainOptions& options, const Collective* ranks) {
  Footprint footprint = skip_gram_memory(graph, options, ranks);
  footprint.scratch += GroupedNeighbours::bytes(graph);
  // Given metapaths may step by both types and relations, which are grouped apart.
  if (!options.metapath.value().empty())
    footprint.scratch += GroupedNeighbours::bytes(graph) + WeightedLists::bytes(graph.weights.size());
  return footprint;
}

std::string summary(const Graph& graph, const std::vector<Metapath>& paths,
                    const std::vector<bool>& reached) {
  constexpr std::size_t kShown = 8;
  std::vector<std::string> spelt;
  for (const Metapath& path : std::span(paths).first(std::min(kShown, paths.size()))) {
    spelt.push_back(path.spelling(graph));
  }
  if (paths.size() > kShown) spelt.push_back(fmt::format("and {} more", paths.size() - kShown));
  return fmt::format("metapaths: {}. Nodes that none reaches: {} of {}", fmt::join(spelt, "; "),
                     std::count(reached.begin(), reached.end(), false), reached.size());
}

Matrix& train_metapath2vec(Run& run) {
  const auto walks = metapath_walker(run.graph(), run.options());
  std::vector<bool> reached = walks->reachable();
  run.control().note(summary(run.graph(), walks->paths(), reached));
  return train_skip_gram(run, {run.options(), *walks, std::move(reached)});
}

}  // namespace

const Method kMetapath2vec = {.name = "metapath2vec",
                              .defaults = metapath2vec_defaults,
                              .obstacle = metapath2vec_obstacle,
                              .memory = metapath2vec_memory,
                              .walker = metapath2vec_walker,
                              .train = train_metapath2vec,
                              .smooths_by_relation = true,
                              .slices = true,
                              .reads = {.types = true}};

}  // namespace amble
