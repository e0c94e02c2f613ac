#include "methods/skip_gram.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/threads.h"
#include "sampling/grouped_neighbours.h"
#include "train/node_tables.h"
#include "train/tiles/shared_walks.h"
#include "train/tiles/tile_trainer.h"

namespace amble {
namespace {

// Walks make a node as much its context's context as the reverse, so one table can serve as both.
bool has_one_table(const TrainOptions& options) {
  return options.loss == "ns" && !is_paper(options);
}

// How much is left to chance: as much as keeps the quality of word2vec, which draws its pairs too.
float thinning(const TrainOptions& options) {
  return options.loss == "ns" && is_paper(options) ? 0.6F : 0.75F;
}

// The published softmax trains every fork of a path.
float node_deep_share(const TrainOptions& options) {
  return is_paper(options) ? 1 : 0.4F;
}

// The products of one table with itself cannot all be negative, though most pairs should score so: the more
// so the fewer links a node has. An offset takes that part.
float score_offset(const Graph& graph) {
  return std::min(
      1 + 6 * std::sqrt(static_cast<float>(graph.node_count()) / static_cast<float>(graph.arc_count())),
      4.0F);
}

// A target that was not counted may still turn up, and then its class needs something to draw.
Array<float> noise_counts(std::span<const std::uint32_t> counts, const std::vector<bool>& trained = {}) {
  Array<float> weights(counts.size());
  parallel_blocks(counts.size(), 1U << 13U, [&](std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end; ++at) {
      if (trained.empty() || trained[at]) weights[at] = std::max(static_cast<float>(counts[at]), 0.3F);
    }
  });
  return weights;
}

std::unique_ptr<TargetPredictor> node_predictor(Run& run, const SkipGram& job, const WalkPlan& plan) {
  const TrainOptions& options = job.options;
  const auto classes =
      options.typed_negatives.value_or(false) ? run.graph().node_types : std::span<const TypeIndex>();
  if (!has_one_table(options)) {
    return make_predictor(run, options, "contexts", count_visits(plan, run.control()),
                          node_deep_share(options), classes);
  }
  const Array<float> counts = noise_counts(count_visits(plan, run.control()), job.trained);
  return mutual_sampling(counts, static_cast<float>(options.negatives.value()), classes);
}

// The rows of one walk's batch.
std::uint64_t rows_per_walk(const Graph& graph, const TrainOptions& options) {
  const std::size_t length = count(options.walk_length);
  const std::size_t inputs = length + kernels::kGroup - 1;
  const Window window = Window::skip_gram(count(options.window), thinning(options));
  if (options.loss == "hs")
    return inputs +
           hierarchical_softmax_rows(length, 1, graph.node_count(), window, node_deep_share(options));
  const bool mutual = has_one_table(options);
  const std::size_t classes = options.typed_negatives == true ? std::min(graph.type_names.size(), length) : 1;
  return (mutual ? 1 : 2) * inputs +
         classes * negative_rows(length, static_cast<float>(options.negatives.value()), window, mutual);
}

std::size_t walks_per_round(const Graph& graph, const TrainOptions& options, std::uint64_t more_rows) {
  const std::size_t length = count(options.walk_length);
  const auto rows = static_cast<double>(rows_per_walk(graph, options) + more_rows);
  return std::max<std::size_t>(1, visits_per_round(graph, rows / static_cast<double>(length)) / length);
}

TrainOptions pretraining_options(const TrainOptions& given) {
  TrainOptions options =
      skip_gram_defaults({}, {*given.dimensions, *given.num_walks, *given.walk_length, *given.window}, "ns");
  options.walk_by = given.walk_by;
  options.seed = given.seed;
  return options;
}

}  // namespace

TrainOptions skip_gram_defaults(const TrainOptions& given, WalkShape shape, const std::string& loss) {
  const bool paper = is_paper(given);
  TrainOptions options = {.dimensions = shape.dimensions,
                          .num_walks = shape.num_walks,
                          .walk_length = shape.walk_length,
                          .window = shape.window,
                          .loss = given.loss.value_or(loss),
                          .learning_rate = 0.025,
                          .epochs = 1,
                          .smooth = paper ? 0 : 1};
  if (options.loss == "ns") options.negatives = paper ? 5 : 1;
  if (!paper) options.learning_rate = options.loss == "ns" ? 0.055 : 0.08;
  return options;
}

Footprint skip_gram_memory(const Graph& graph, const TrainOptions& options, const Collective* ranks) {
  return skip_gram_memory_with(0, graph, options, ranks);
}

Footprint skip_gram_memory_with(std::uint64_t more_rows, const Graph& graph, const TrainOptions& options,
                                const Collective* ranks) {
  const std::uint64_t nodes = graph.node_count();
  const RowLayout layout = layout_for(count(options.dimensions), options, ranks);
  const RoundSize round = {.items = options.epochs == 0 ? 0 : walks_per_round(graph, options, more_rows),
                           .inputs_per_item = count(options.walk_length),
                           .rows_per_item = rows_per_walk(graph, options) + more_rows,
                           .reach = count(options.window)};
  const std::uint64_t walker = WeightedLists::bytes(graph.weights.size()) +
                               (options.walk_by == "relation" ? GroupedNeighbours::bytes(graph) : 0);
  // A model keeps the counts or the tree that go with a table of contexts.
  const std::uint64_t contexts = has_one_table(options) ? 0 : table_bytes(nodes, layout) + 8 * nodes;
  return {table_bytes(nodes, layout) + contexts,
          walker + kPredictorBytes * nodes + tile_training_bytes(round, layout, ranks)};
}

std::uint64_t sampling_bytes(const Graph& graph, const TrainOptions& options) {
  TrainOptions walks = options;
  walks.loss = "ns";
  return skip_gram_memory(graph, walks, nullptr).scratch;
}

std::uint64_t pretraining_bytes(const Graph& graph, const TrainOptions& options) {
  const auto [tables, scratch] = skip_gram_memory(graph, pretraining_options(options), nullptr);
  return tables + scratch;
}

std::unique_ptr<Walker> plain_walker(const Graph& graph, const TrainOptions& options) {
  if (options.walk_by == "relation") return std::make_unique<RelationWalker>(graph);
  return std::make_unique<PlainWalker>(graph);
}

WalkPlan plan_walks(const Walker& walker, const Graph& graph, const TrainOptions& options) {
  return {walker, graph.node_count(), count(options.num_walks), count(options.walk_length),
          Random(count(options.seed)).stream("walks")};
}

std::unique_ptr<TargetPredictor> make_predictor(Run& run, const TrainOptions& options,
                                                const std::string& name,
                                                std::span<const std::uint32_t> counts, float deep_share,
                                                std::span<const TypeIndex> classes) {
  const RowLayout layout = run.layout(count(options.dimensions));
  if (options.loss == "hs") return hierarchical_softmax(run, name, layout, counts, deep_share);
  run.state().parameters.arrays[name + ".counts"].assign(counts.begin(), counts.end());
  return negative_sampling(zero_table(run, name, counts.size(), layout), noise_counts(counts),
                           static_cast<float>(options.negatives.value()), classes);
}

std::size_t visits_per_round(const Graph& graph, double rows_per_visit) {
  // In 16 bits, a row for every ten nodes is a twentieth of a table. About 100,000 keep 64 cores busy for
  // several times as long as they take to meet, and a million are the most that a small table is worth.
  const double nodes = graph.node_count();
  const double busy = std::min(nodes / 10, 96'000.0) / rows_per_visit;
  const double most = std::max(nodes / 10, 1'000'000.0) / rows_per_visit;
  const double visits = std::max(std::clamp(nodes / 50, 40'000.0, 500'000.0), busy);
  return static_cast<std::size_t>(std::min({nodes, visits, most}));
}

kernels::StepRule step_rule(const TrainOptions& options, const Window& window) {
  const auto rate = static_cast<float>(options.learning_rate.value());
  const float decay = is_paper(options) ? 0 : std::clamp(0.007F * window.total(), 0.03F, 0.08F);
  if (options.loss != "hs") return {rate, std::min(15 * rate, 4.0F), rate * decay};
  // A fork near the root sums the gradients of a whole round, and its jitter would be noise to every node.
  // Without weight decay, only the bound keeps vectors from fitting that noise, of which text adds more.
  if (is_paper(options)) return {rate, std::min((options.words ? 1.5F : 3) * rate, 4.0F), 0};
  return {.rate = rate, .longest_step = std::min(2.2F * rate, 4.0F), .shrink = 2 * rate * decay, .crowd = 4};
}

Matrix& train_skip_gram(Run& run, const SkipGram& job) {
  const Graph& graph = run.graph();
  const TrainOptions& options = job.options;
  WalkPlan plan = plan_walks(job.walker, graph, options);
  plan.passes *= count(options.epochs);
  // First, so that its scratch space is gone before the table takes its memory.
  const auto contexts = node_predictor(run, job, plan);
  Matrix& nodes = node_table(run, kNodeTable, count(options.dimensions), job.trained);
  const float offset = has_one_table(options) ? score_offset(graph) : 0;
  const Window window = Window::skip_gram(count(options.window), thinning(options));
  std::vector<std::uint32_t> positions(plan.length);
  std::iota(positions.begin(), positions.end(), 0);

  TileTraining training = {.name = "skip-gram",
                           .unit = "tokens",
                           .items = plan.size(),
                           .units_per_item = plan.length,
                           .items_per_round = walks_per_round(graph, options, job.more_rows),
                           .epochs = static_cast<double>(options.epochs.value()),
                           .layout = run.layout(count(options.dimensions)),
                           .rule = step_rule(options, window)};
  std::optional<SharedWalks> shared;
  if (run.collective() != nullptr) {
    training.prepare = std::bind_front(&SharedWalks::make, &shared.emplace(plan, *run.collective()));
  }
  const Random streams = run.random(training.name);
  train_tiles(run, training, [&](std::uint64_t begin, std::uint64_t end, TileQueue& queue) {
    const WalkBatch walks = shared ? shared->take(begin, end) : plan.make(begin, end);
    for (std::size_t index = 0; index < walks.size(); ++index) {
      const std::span<const NodeIndex> walk = walks[index];
      Random random = streams.stream(begin + index);
      TileBatch& batch = queue.next();
      batch.set_offset(offset);
      TileInputs inputs;
      if (walk.size() > 1) {
        inputs = batch.add_inputs(nodes, walk);
        contexts->predict(batch, inputs, {walk, std::span(positions).first(walk.size())}, window, random);
      }
      if (job.also) job.also(batch, inputs, nodes, walk, random);
    }
  });
  return nodes;
}

Matrix& pretrain(Run& run) {
  const TrainOptions& given = run.options();
  if (run.start() != nullptr)
    return node_table(run, kNodeTable, count(given.dimensions), linked_nodes(run.graph()));
  return train_deepwalk(run, pretraining_options(given));
}

Matrix& train_deepwalk(Run& run, const TrainOptions& options) {
  return train_skip_gram(run, {options, *plain_walker(run.graph(), options), linked_nodes(run.graph())});
}

}  // namespace amble
