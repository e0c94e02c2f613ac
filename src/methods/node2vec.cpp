// node2vec (Grover and Leskovec, KDD 2016): DeepWalk's objective on walks that remember their last step.
// Memory: one or two rows a node, and 8 bytes an arc where the paper keeps a table for every pair of arcs.
// The tuned preset uses weight decay and smoothing.

#include "methods/skip_gram.h"
#include "sampling/biased_walker.h"
#include "train/node_tables.h"

namespace amble {
namespace {

TrainOptions node2vec_defaults(const Graph& /*graph*/, const TrainOptions& given) {
  TrainOptions options = skip_gram_defaults(given, {128, 10, 80, 10}, "ns");
  options.p = 1;
  options.q = 1;
  return options;
}

std::unique_ptr<Walker> node2vec_walker(const Graph& graph, const TrainOptions& options) {
  if (options.p == 1 && options.q == 1) return std::make_unique<PlainWalker>(graph);
  return std::make_unique<BiasedWalker>(graph, options.p.value(), options.q.value());
}

Footprint node2vec_memory(const Graph& graph, const TrainOptions& options, const Collective* ranks) {
  Footprint footprint = skip_gram_memory(graph, options, ranks);
  // The biased walker's hash tables of neighbours, and its figures for each node.
  if (options.p != 1 || options.q != 1)
    footprint.scratch += 9 * graph.arc_count() + 20ULL * graph.node_count();
  return footprint;
}

Matrix& train_node2vec(Run& run) {
  return train_skip_gram(
      run, {run.options(), *node2vec_walker(run.graph(), run.options()), linked_nodes(run.graph())});
}

}  // namespace

const Method kNode2vec = {.name = "node2vec",
                          .defaults = node2vec_defaults,
                          .memory = node2vec_memory,
                          .walker = node2vec_walker,
                          .train = train_node2vec,
                          .slices = true};

}  // namespace amble
