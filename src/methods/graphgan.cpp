// GraphGAN (Wang et al., AAAI 2018). Both players score a pair as e_a . e_b + bias_b. The discriminator
// learns to tell a root's neighbours from the generator's samples, and the generator raises the scores of the
// pairs along its paths, each by how much the discriminator believes in it.
//
// Memory: six rows a node, each with a bias, and with the tree sampler 4 bytes for every pair of nodes.
//
// Adam is lazy, a batch is the pairs of whole roots, and each pass draws new samples. The tuned preset has
// one pass for each player in an epoch and a sampler that needs no trees, and returns the discriminator's
// table.

#include <algorithm>

#include "methods/skip_gram.h"
#include "train/adversarial/graph_game.h"

namespace amble {
namespace {

constexpr std::uint64_t kPublishedBatch = 64;

TrainOptions graphgan_defaults(const Graph& /*graph*/, const TrainOptions& given) {
  const bool paper = is_paper(given);
  return {.dimensions = 50,
          .num_walks = 10,
          .walk_length = 40,
          .window = 5,
          .learning_rate = 1e-3,
          .epochs = paper ? 20 : 5,
          .d_passes = paper ? 30 : 1,
          .g_passes = paper ? 30 : 1,
          .samples = paper ? 20 : 5,
          .g_learning_rate = 1e-3,
          .sampler = paper ? "tree" : "local",
          .table = paper ? "generator" : "discriminator",
          .smooth = 0};
}

AdversarialSchedule schedule(const Graph& graph, const TrainOptions& options) {
  const std::size_t samples = count(options.samples);
  if (!is_paper(options)) {
    const std::size_t nodes = std::clamp<std::size_t>(graph.node_count() / 1024 * 8, 8, 2048);
    return {nodes, nodes, samples};
  }
  // A root gives the discriminator two pairs for each link, and the generator about six for each path.
  return {std::max<std::size_t>(1, kPublishedBatch * graph.node_count() / (2 * graph.arc_count())),
          std::max<std::size_t>(1, kPublishedBatch / (6 * samples)), samples};
}

Footprint graphgan_memory(const Graph& graph, const TrainOptions& options, const Collective* /*ranks*/) {
  // A sample's path is about so long.
  constexpr std::uint64_t kStepsPerSample = 3;
  const std::uint64_t nodes = graph.node_count();
  const RowLayout biased = {count(options.dimensions) + 1};
  const std::uint64_t kept = 2 * table_bytes(nodes, biased) + table_bytes(nodes, {count(options.dimensions)});
  const AdversarialSchedule batches = schedule(graph, options);
  // The discriminator has a sample for each link of a root, and the row at that link's end.
  const std::uint64_t per_root =
      std::max(2 * graph.arc_count() / nodes, kStepsPerSample * batches.samples) + 1;
  const std::uint64_t tasks = std::max(batches.d_nodes, batches.g_nodes) / MiniBatch::kTaskNodes + 1;
  const std::uint64_t gradients =
      GradientLog::bytes(tasks, std::min(2 * MiniBatch::kTaskNodes * per_root, nodes), biased.width());
  const std::uint64_t trees = options.sampler == "tree" ? nodes * nodes * sizeof(NodeIndex) : 0;
  // Adam has two moments for each player's table.
  const std::uint64_t game = kept + 4 * table_bytes(nodes, biased) + trees + gradients;
  return {kept, std::max(game, pretraining_bytes(graph, options)) - kept};
}

Matrix& train_graphgan(Run& run) {
  const TrainOptions& options = run.options();
  // What a sample costs, for the time left: a walk of the generator, and a share of the root's links.
  const double links = static_cast<double>(run.graph().arc_count()) / run.graph().node_count();
  GraphGame game(run,
                 begin_with(pretrain, run, 30 + 4 * links / static_cast<double>(count(options.samples))));
  run.drop(kNodeTable);
  train_adversaries(run, schedule(run.graph(), options), [&](const MiniBatch& minibatch) {
    const LossSum loss = game.compute_gradients(minibatch);
    game.step(minibatch);
    return loss;
  });
  const Matrix& chosen = run.state().parameters.tables.at(options.table.value() + ".biased");
  const std::size_t dimensions = count(options.dimensions);
  return run.table(kNodeTable, chosen.rows(), kernels::padded_width(dimensions),
                   [&](Matrix& nodes) { copy_columns(chosen, dimensions, nodes); });
}

}  // namespace

const Method kGraphGan = {.name = "graphgan",
                          .defaults = graphgan_defaults,
                          .memory = graphgan_memory,
                          .walker = plain_walker,
                          .train = train_graphgan,
                          .reads = {.weights = false}};

}  // namespace amble
