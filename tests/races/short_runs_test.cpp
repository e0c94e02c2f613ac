// Each parallel part of amble, once and briefly. ThreadSanitizer finds a race the first time that it is
// possible, and is too slow for the schedules that the tests of quality need.

#include <fmt/format.h>

#include "amble/drift.h"
#include "amble/eval.h"
#include "amble/features.h"
#include "amble/files.h"
#include "amble/groups.h"
#include "amble/open_model.h"
#include "amble/update.h"
#include "io/support.h"
#include "methods/recipes.h"
#include "support/indexed.h"
#include "support/thread_ranks.h"

namespace amble {
namespace {

using support::Folder;
using testing::SizeIs;

class ShortRun : public testing::TestWithParam<Recipe> {};

INSTANTIATE_TEST_SUITE_P(Recipes, ShortRun, testing::ValuesIn(recipes()), testing::PrintToStringParamName());

TEST_P(ShortRun, Trains) {
  TrainOptions options = GetParam().options;
  if (options.walk_length) options.num_walks = 1;
  if (options.method == "line") options.edge_samples = 20000;
  if (options.epochs) options.epochs = 1;
  const Folder folder;
  train_to_file(rich_network(), folder / "m.amble", options, {}, {.checkpoint = folder / "checkpoint"});
  EXPECT_EQ(load(folder / "m.amble").vectors.rows(), rich_network()->node_count());
}

TEST(ShortRuns, TrainOnRanksInHalfPrecision) {
  const Folder folder;
  const TrainOptions options = {
      .method = "deepwalk", .dimensions = 21, .num_walks = 1, .walk_length = 20, .precision = "half"};
  ThreadRanks::run(2, [&](Collective& ranks) {
    train_to_file(rich_network(), folder / "v.npy", options, {}, {}, &ranks);
  });
  ThreadRanks::run(2, [&](Collective& ranks) {
    train_to_file(rich_network(), folder / "w.npy", options, {}, {.align = folder / "v.npy"}, &ranks);
  });
  EXPECT_EQ(load(folder / "w.npy").vectors.rows(), rich_network()->node_count());
}

TEST(ShortRuns, RunAPlanOnRanks) {
  const Folder folder;
  const auto graph = planted({.nodes = 6500, .links_each = 3});
  ThreadRanks::run(2, [&](Collective& ranks) {
    train_to_file(graph, folder / "v.npy", {.dimensions = 4}, {}, {}, &ranks);
  });
  EXPECT_EQ(load(folder / "v.npy").vectors.rows(), graph->node_count());
}

/// Large enough that every loop over its nodes has several tasks. Training it would take too long.
Model untrained_model(std::size_t dimensions) {
  Model model = {planted({.nodes = 4500, .links_each = 2, .text = true}), Matrix(4500, dimensions)};
  Random random;
  for (float& value : model.vectors.values()) value = random.unit() - 0.5F;
  return model;
}

TEST(ShortRuns, SearchAndPredict) {
  const Model model = untrained_model(8);
  const std::vector<NodeIndex> nodes = all_nodes(*model.graph);
  const auto few = std::span(nodes).first(20);
  EXPECT_THAT(similar(model, few).back(), SizeIs(10));
  for (const bool exact : {true, false})
    EXPECT_THAT(similar(model, nodes, {.k = 2, .exact = exact}).back(), SizeIs(2));
  EXPECT_THAT(predict(model, std::span(nodes).first(80), {.known = true}).back(), SizeIs(10));
}

TEST(ShortRuns, AskAnOpenModel) {
  const Folder folder;
  const OpenModel model(folder.write("m.amble", indexed_bytes(untrained_model(8))));
  EXPECT_THAT(model.similar(std::array<NodeIndex, 1>{7}).back(), SizeIs(10));
  std::vector<Query> queries;
  for (NodeIndex node = 0; node < 80; ++node) queries.push_back({.source = node});
  EXPECT_THAT(model.predictor().predict(queries).back(), SizeIs(10));
}

TEST(ShortRuns, UpdateAndScore) {
  const Model model = untrained_model(8);
  const Graph& graph = *model.graph;
  const std::string old(graph.ids[0]);
  const Graph change = graph_of({{"x", "y"}, {"y", "z"}, {"x", old}, {"z", old}});
  EXPECT_EQ(update(model, change, {.refine = true}).counts.new_nodes, 3);
  EXPECT_THAT(drift(model, update(model, {}, {.remove = {.nodes = {old}}}).model), SizeIs(4499));
  const Split parts = split(graph, {.test_share = 0.1});
  EXPECT_EQ(evaluate_links(model, parts.test, parts.negatives).links, parts.test.size());
  Labels labels;
  labels.names = {"even", "odd"};
  for (NodeIndex node = 0; node < 600; ++node) {
    labels.ids.push_back(graph.ids[node]);
    labels.of_node.push_back({node % 2});
  }
  EXPECT_EQ(classify(model, labels).nodes, 600);
  EXPECT_EQ(cluster(model, labels, {.restarts = 3, .repeats = 2}).nodes, 600);
  EXPECT_EQ(classify_nodes(model, labels).held_out, 600);
  EXPECT_THAT(cluster_nodes(model).nodes, SizeIs(graph.node_count()));
  EXPECT_THAT(cluster_nodes(model, {.k = 3}).sizes, SizeIs(3));
}

TEST(ShortRuns, WriteAndReadVectors) {
  const Model model = untrained_model(64);
  const Folder folder;
  for (const std::string name : {"v.csv", "v.amble"}) {
    save(model, folder / name);
    EXPECT_TRUE(load(folder / name).vectors == model.vectors) << name;
  }
}

TEST(ShortRuns, ReadEdgesAndWriteWalks) {
  std::string table = "source,target,weight,relation\n";
  for (int row = 0; row < 40000; ++row)
    table += fmt::format("n{},n{},2,r{}\n", row / 2, row * 7 % 19997, row % 3);
  const Folder folder;
  const Input edges = folder.write("edges.csv", table);
  const Network network = read_graph(edges);
  ThreadRanks::run(2, [&](Collective& ranks) {
    EXPECT_TRUE(*read_graph(edges, {}, FeatureInputs(), {}, {}, &ranks).graph == *network.graph);
  });
  EXPECT_EQ(network.graph->node_count(), 20000);
  save_walks(*network.graph, {.num_walks = 1, .walk_length = 8}, folder / "walks.tsv");
  EXPECT_EQ(std::ranges::count(folder.read("walks.tsv"), '\n'), 20000);
}

}  // namespace
}  // namespace amble
