// RHGAN (Jiang and Xie) and HeGAN (Hu, Fang and Shi, KDD 2019), which is RHGAN with paths of one step.
// For a path p of relations from u, a discriminator scores x as sigmoid(e_u M_p . x). It learns to tell the
// path's first neighbour from the same node under a wrong path, and from LeakyReLU((e_u M_p + z) W + b),
// which a generator with its own e and M learns to make convincing. Memory: six rows a node and eight square
// matrices a relation, and on a small network a cache of up to 32 MB. Adam is lazy, and the starting vectors
// come from our DeepWalk. The tuned preset has a short schedule, and its discriminator learns by a softmax
// over wrong nodes, of which the generator picks the hard ones.

#include <algorithm>
#include <bit>

#include "base/memory.h"
#include "base/threads.h"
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
          .learning_rate = paper ? 1e-4 : 7e-3,
          .epochs = paper ? 20 : 5,
          .d_passes = paper ? 15 : 3,
          .g_passes = paper ? 5 : 1,
          .samples = paper ? 16 : 8,
          .g_learning_rate = paper ? 1e-4 : 3e-4,
          .g_layers = 1,
          .table = paper ? "generator" : "discriminator",
          .smooth = paper ? 0 : 1};
}

TrainOptions rhgan_defaults(const Graph& graph, const TrainOptions& given) {
  TrainOptions options = hegan_defaults(graph, given);
  options.path_length = is_paper(given) ? 3 : 2;
  options.path_target = is_paper(given) ? "first" : "each";
  options.g_learning_rate = 3e-4;
  // A second step already draws together the nodes that share a neighbour, as HeGAN's smoothing does.
  options.smooth = 0;
  return options;
}

// The published 32 nodes would leave a large machine idle on a large graph. So a pass has 64 to 128 batches,
// each of a power of two of tasks, which comes out even on the usual numbers of cores.
std::size_t batch_size(const Graph& graph, const TrainOptions& options) {
  constexpr std::size_t kPublished = 32;
  constexpr std::size_t kLargest = 4096;
  constexpr std::size_t kMostInPass = 128;
  if (is_paper(options)) return kPublished;
  return std::clamp(std::bit_ceil(graph.node_count() / kMostInPass), kPublished, kLargest);
}

// A mini-batch's gradients, and its products and fakes with their descents.
std::uint64_t batch_bytes(const Graph& graph, const TrainOptions& options, std::uint64_t width) {
  const auto length = static_cast<std::uint64_t>(options.path_length.value_or(1));
  const std::uint64_t walks = MiniBatch::kTaskNodes * count(options.samples);
  const std::uint64_t samples = walks * (options.path_target == "each" ? length : 1);
  const std::uint64_t tasks = batch_size(graph, options) / MiniBatch::kTaskNodes;
  const std::uint64_t rows = 2 * (walks * length + samples * (1 + count(options.g_layers)));
  // A sample moves its target, its share of the random wrong nodes, and a hard one.
  const std::uint64_t moved = options.negatives == 0 ? 1 : 2 + count(options.negatives);
  const std::uint64_t pairs = samples * WrongNodes::kMostSamples * count(options.negatives);
  return worker_count() * allocated_size(2 * pairs * sizeof(kernels::RowPair)) +
         GradientLog::bytes(tasks, MiniBatch::kTaskNodes + samples * moved, width) +
         (tasks + worker_count()) * allocated_size(rows * width * sizeof(float));
}

Footprint rhgan_memory(const Graph& graph, const TrainOptions& options, const Collective* /*ranks*/) {
  const RowLayout layout = {count(options.dimensions)};
  const std::uint64_t table = table_bytes(graph.node_count(), layout);
  const std::uint64_t relations = graph.relations.size() + 1;
  const std::uint64_t matrices = 2 * table_bytes(relations * layout.width(), layout) +
                                 table_bytes(count(options.g_layers) * layout.width(), layout);
  const std::uint64_t kept = 2 * table + matrices;
  // Adam has two moments for each value. A matrix has its transpose too, and the threads' descents.
  const std::uint64_t adam =
      2 * kept + matrices + 3 * table_bytes(2 * worker_count() * layout.width(), layout);
  const std::uint64_t paths = GroupedNeighbours::bytes(graph) + WeightedLists::bytes(graph.weights.size()) +
                              2 * sizeof(NodeIndex) * graph.arc_count();
  // The starting vectors are gone before the first mini-batch.
  const std::uint64_t game = kept + adam + paths + PathCache::bytes(graph.node_count(), layout.width()) +
                             std::max(table, batch_bytes(graph, options, layout.width()));
  return {kept, std::max(game, pretraining_bytes(graph, options)) - kept};
}

// What a sample costs, for the time left. Each target of a softmax meets many wrong nodes.
double tokens_per_sample(const TrainOptions& options) {
  constexpr double kForLogistic = 12;
  constexpr double kForSoftmax = 20;
  const auto targets = static_cast<double>(options.path_target == "each" ? count(options.path_length) : 1);
  return targets * (options.negatives == 0 ? kForLogistic : kForSoftmax);
}

Matrix& train_rhgan(Run& run) {
  const TrainOptions& options = run.options();
  const std::size_t nodes = run.graph().node_count();
  RelationGame game(run, begin_with(pretrain, run, tokens_per_sample(options)));
  run.drop(kNodeTable);
  release_free_memory();
  const std::size_t batch = batch_size(run.graph(), options);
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
                       .memory = rhgan_memory,
                       .walker = plain_walker,
                       .train = train_rhgan,
                       .smooths_by_relation = true,
                       .reads = {.types = true}};
const Method kRhgan = {.name = "rhgan",
                       .defaults = rhgan_defaults,
                       .memory = rhgan_memory,
                       .walker = plain_walker,
                       .train = train_rhgan,
                       .smooths_by_relation = true,
                       .reads = {.types = true}};

}  // namespace amble
