// LINE (Tang et al., WWW 2015): negative sampling on links drawn by their weight. In the first order both
// ends are rows of one table; in the second the target is a row of a context table. "both" joins the two,
// each with half the dimensions and scaled to unit length. Memory: one to two rows a node. The tuned preset
// uses weight decay and smoothing.

#include <algorithm>
#include <array>
#include <numeric>

#include "methods/skip_gram.h"
#include "sampling/edge_sampler.h"
#include "train/node_tables.h"
#include "train/tiles/tile_trainer.h"

namespace amble {
namespace {

constexpr std::size_t kLongestItem = 64;

TrainOptions line_defaults(const Graph& graph, const TrainOptions& given) {
  const bool paper = is_paper(given);
  const auto samples =
      static_cast<std::int64_t>(200 * std::uint64_t{graph.node_count()} + 10 * graph.arc_count());
  return {.dimensions = 128,
          .negatives = paper ? 5 : 2,
          .learning_rate = paper ? 0.025 : 0.1,
          .epochs = 1,
          .order = "both",
          .edge_samples = paper ? 10'000'000 : samples,
          .smooth = paper ? 0 : 1};
}

struct Order {
  std::string name;
  bool has_contexts;
  std::size_t dimensions;
};

std::vector<Order> orders(const TrainOptions& options) {
  const std::size_t dimensions = count(options.dimensions);
  if (options.order != "both") return {{kNodeTable, options.order == "2", dimensions}};
  if (dimensions == 1) return {{"first_order", false, 1}};
  return {{"first_order", false, (dimensions + 1) / 2}, {"second_order", true, dimensions / 2}};
}

std::vector<std::pair<std::string, std::size_t>> parts(const TrainOptions& options) {
  std::vector<std::pair<std::string, std::size_t>> tables;
  for (const Order& order : orders(options)) tables.emplace_back(order.name, order.dimensions);
  return tables;
}

Window same_position() {
  return {std::array{1.0F}, 0};
}

std::uint64_t rows_of_item(std::size_t samples, const TrainOptions& options) {
  return 2 * samples +
         negative_rows(samples, static_cast<float>(options.negatives.value()), same_position(), false);
}

// The samples, cut into items and rounds.
struct Schedule {
  Schedule(const Graph& graph, const TrainOptions& options) {
    // A sample visits two nodes.
    const double rows_per_visit =
        static_cast<double>(rows_of_item(kLongestItem, options)) / (2 * kLongestItem);
    const std::size_t per_round = std::max<std::size_t>(visits_per_round(graph, rows_per_visit) / 2, 16);
    per_item = std::min(per_round, kLongestItem);
    items = (count(options.edge_samples) * count(options.epochs) + per_item - 1) / per_item;
    items_per_round = per_round / per_item;
  }

  std::size_t per_item = 0;
  std::uint64_t items = 0;
  std::uint64_t items_per_round = 0;
};

Footprint line_memory(const Graph& graph, const TrainOptions& options, const Collective* ranks) {
  const Schedule schedule(graph, options);
  const RoundSize round = {.items = std::min(schedule.items, schedule.items_per_round),
                           .inputs_per_item = schedule.per_item,
                           .rows_per_item = rows_of_item(schedule.per_item, options),
                           .reach = 0};
  std::uint64_t tables = 0;
  std::uint64_t gradients = 0;
  for (const Order& order : orders(options)) {
    const RowLayout layout = layout_for(order.dimensions, options, ranks);
    tables += table_bytes(graph.node_count(), layout) * (order.has_contexts ? 2 : 1);
    gradients = std::max(gradients, tile_training_bytes(round, layout, ranks));
  }
  // One sampler draws the sources, and another the negatives.
  return {tables,
          gradients + 2 * kPredictorBytes * graph.node_count() + WeightedLists::bytes(graph.weights.size())};
}

Matrix& train_order(Run& run, const EdgeSampler& edges, const Order& order) {
  const TrainOptions& options = run.options();
  const Graph& graph = run.graph();
  std::vector<bool> trained = linked_nodes(graph);
  for (NodeIndex node = 0; node < graph.node_count() && order.has_contexts; ++node)
    trained[node] = graph.degree(node) > 0;
  Matrix& nodes = node_table(run, order.name, order.dimensions, trained);
  Matrix& targets =
      order.has_contexts ? zero_table(run, "contexts", nodes.rows(), run.layout(order.dimensions)) : nodes;
  const auto predictor = negative_sampling(targets, strengths(graph, ArcEnd::kTarget),
                                           static_cast<float>(options.negatives.value()));
  const Window window = same_position();
  std::array<std::uint32_t, kLongestItem> positions = {};
  std::iota(positions.begin(), positions.end(), 0);

  const Schedule schedule(graph, options);
  const std::size_t per_item = schedule.per_item;
  const TileTraining training = {.name = order.has_contexts ? "second order" : "first order",
                                 .unit = "samples",
                                 .items = schedule.items,
                                 .units_per_item = per_item,
                                 .items_per_round = schedule.items_per_round,
                                 .epochs = static_cast<double>(options.epochs.value()),
                                 .layout = run.layout(order.dimensions),
                                 .rule = step_rule(options, window)};
  const Random streams = run.random(training.name);
  train_tiles(run, training, [&](std::uint64_t begin, std::uint64_t end, TileQueue& queue) {
    std::vector<NodeIndex> from(per_item);
    std::vector<NodeIndex> to(per_item);
    for (std::uint64_t item = begin; item < end; ++item) {
      Random random = streams.stream(item);
      edges.draw(from, to, random);
      TileBatch& batch = queue.next();
      predictor->predict(batch, batch.add_inputs(nodes, from), {to, std::span(positions).first(per_item)},
                         window, random);
    }
  });
  return nodes;
}

Matrix& train_line(Run& run) {
  const EdgeSampler edges(run.graph());
  std::vector<Matrix*> tables;
  for (const Order& order : orders(run.options())) {
    run.begin_part(1 / static_cast<double>(orders(run.options()).size()));
    Matrix& table = *tables.emplace_back(&train_order(run, edges, order));
    if (run.options().order == "both")
      run.once([&] { set_unit_lengths(run, table, run.layout(order.dimensions)); });
  }
  return *tables.front();
}

}  // namespace

const Method kLine = {.name = "line",
                      .defaults = line_defaults,
                      .memory = line_memory,
                      .train = train_line,
                      .slices = true,
                      .parts = parts};

}  // namespace amble
