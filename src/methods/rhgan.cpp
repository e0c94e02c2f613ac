// RHGAN (Jiang and Xie) and HeGAN (Hu, Fang and Shi, KDD 2019), which is RHGAN with paths of one step.
// For a path p of relations from u, a discriminator scores x as sigmoid(e_u M_p . x). It learns to tell the
// path's first neighbour from the same node under a wrong path, and from LeakyReLU((e_u M_p + z) W + b),
// which a generator with its own e and M learns to make convincing. Memory: six rows a node and eight square
// matrices a relation, and on a small network a cache of up to 32 MB. Adam is lazy, and the starting vectors
// come from our DeepWalk. The tuned preset has a short schedule, adds wrong nodes to the discriminator's
// negatives, and smooths.

#include <algorithm>

#include "base/memory.h"
#include "methods/skip_gram.h"
#include "train/adversarial/relation_game.h"

namespace amble {
namespace {

TrainOptions hegan_defaults(const Graph& /*graph*/, const TrainOptions& given) {
  const bool paper = is_paper(given);
  return {.dimensions = 64,
          .num_walks = 10,
          .walk_length = 100,
          .walk_by = "link",
          .window = 5,
          .negatives = paper ? 0 : 2,
          .learning_rate = paper ? 1e-4 : 1e-3,
          .epochs = paper ? 20 : 5,
          .d_passes = paper ? 15 : 3,
          .g_passes = paper ? 5 : 1,
          .samples = paper ? 16 : 8,
          .g_learning_rate = paper ? 1e-4 : 3e-4,
          .g_layers = 1,
          .table = paper ? "generator" : "discriminator",
          .smooth = paper ? 0 : 8};
}

TrainOptions rhgan_defaults(const Graph& graph, const TrainOptions& given) {
  TrainOptions options = hegan_defaults(graph, given);
  options.path_length = is_paper(given) ? 3 : 2;
  options.path_target = is_paper(given) ? "first" : "each";
  options.g_learning_rate = 3e-4;
  return options;
}

std::uint64_t memory(const Graph& graph, const TrainOptions& options) {
  const std::uint64_t matrices = 8 * (graph.relations.size() + 1) + 4 * count(options.g_layers);
  // The starting vectors are a seventh table for a moment.
  return row_bytes(
      7 * std::uint64_t{graph.node_count()} + matrices * kernels::padded_width(count(options.dimensions)),
      options);
}

Matrix& train(Run& run) {
  const TrainOptions& options = run.options();
  const std::size_t nodes = run.graph().node_count();
  RelationGame game(run, pretrain(run));
  run.drop(kNodeTable);
  release_free_memory();
  // The published 32 nodes would leave a large machine idle on a large graph.
  const std::size_t batch = is_paper(options) ? 32 : std::clamp<std::size_t>(nodes / 1024 * 8, 32, 1024);
  train_adversaries(run, {batch, batch, count(options.samples)}, [&](const MiniBatch& minibatch) {
    const LossSum loss = game.compute_gradients(minibatch);
    game.step(minibatch);
    return loss;
  });
  return run.table(options.table.value(), nodes, kernels::padded_width(count(options.dimensions)));
}

}  // namespace

const Method kHegan = {.name = "hegan",
                       .defaults = hegan_defaults,
                       .memory = memory,
                       .walker = plain_walker,
                       .train = train,
                       .smooths_by_relation = true,
                       .reads = {.types = true}};
const Method kRhgan = {.name = "rhgan",
                       .defaults = rhgan_defaults,
                       .memory = memory,
                       .walker = plain_walker,
                       .train = train,
                       .smooths_by_relation = true,
                       .reads = {.types = true}};

}  // namespace amble
