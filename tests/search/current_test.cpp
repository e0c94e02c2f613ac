// Keeping a model current: aligning, drift, removing, and nodes that become reachable later.

#include <algorithm>
#include <numeric>

#include "amble/drift.h"
#include "amble/files.h"
#include "amble/update.h"
#include "io/support.h"
#include "linalg/normalise.h"
#include "support/networks.h"
#include "support/thread_ranks.h"

namespace amble {
namespace {

using support::refuses_with;
using testing::ElementsAre;

float cosine_of(std::span<const float> one, std::span<const float> other) {
  return kernels::dot(one.data(), other.data(), one.size()) / (length_of(one) * length_of(other));
}

std::span<const float> vector_of(const Model& model, std::string_view id) {
  return model.vectors.row(node_named(*model.graph, id));
}

float median_cosine(const Model& one, const Model& other) {
  std::vector<float> cosines;
  for (NodeIndex node = 0; node < one.graph->node_count(); ++node)
    cosines.push_back(cosine_of(one.vectors.row(node), vector_of(other, one.graph->ids[node])));
  std::ranges::sort(cosines);
  return cosines[cosines.size() / 2];
}

/// The links of `graph` from the last to the first, with the ends that `end_of` gives them.
std::shared_ptr<const Graph> reversed(const Graph& graph, const auto& end_of) {
  GraphBuilder builder;
  for (NodeIndex node = graph.node_count(); node-- > 0;) {
    for (const NodeIndex other : graph.neighbours(node)) {
      if (other < node) builder.add_link(graph.ids[end_of(node, other)], graph.ids[end_of(other, node)]);
    }
  }
  return std::make_shared<const Graph>(builder.build());
}

NodeIndex same_end(NodeIndex end, NodeIndex /*other*/) {
  return end;
}

TEST(Align, KeepsTheSpaceOfAGrownAndReorderedNetworkAndChangesNoAngle) {
  const Model old = train(planted({.nodes = 600, .links_each = 10}), {.dimensions = 24});
  const auto grown = reversed(*planted({.nodes = 600, .links_each = 11}), same_end);
  const Model plain = train(grown, {.dimensions = 24});
  const Model aligned = train(grown, {}, {.threads = 1}, {.align_model = &old});
  EXPECT_GT(median_cosine(old, aligned), 0.95);
  for (NodeIndex node = 1; node < 600; ++node) {
    ASSERT_NEAR(cosine_of(aligned.vectors.row(0), aligned.vectors.row(node)),
                cosine_of(plain.vectors.row(0), plain.vectors.row(node)), 1e-4);
  }
  const support::Folder folder;
  save(old, folder / "old.csv");
  train_to_file(grown, folder / "new.npy", {}, {.threads = 3}, {.align = folder / "old.csv"});
  EXPECT_TRUE(load(folder / "new.npy").vectors == aligned.vectors);
}

TEST(Align, FindsTheAxesAndLengthsOfOtherVectors) {
  const auto graph = planted({});
  for (const TrainOptions& options : {TrainOptions{.method = "deepwalk", .dimensions = 10, .num_walks = 2},
                                      {.method = "line", .dimensions = 10, .edge_samples = 20000}}) {
    Model other = train(graph, options);
    for (NodeIndex node = 0; node < graph->node_count(); ++node) {
      std::ranges::reverse(other.vectors.row(node));
      scale(other.vectors.row(node), -7);
    }
    const Model aligned = train(graph, options, {}, {.align_model = &other});
    for (std::size_t at = 0; at < other.vectors.size(); ++at)
      ASSERT_NEAR(aligned.vectors.data()[at], other.vectors.data()[at], 0.02);
  }
}

TEST(Align, WorksOnSeveralRanks) {
  const auto graph = planted({});
  const Model old = train(graph, {.dimensions = 8});
  const support::Folder folder;
  ThreadRanks::run(2, [&](Collective& ranks) {
    train_to_file(graph, folder / "v.npy", {.method = "deepwalk"}, {}, {.align_model = &old}, &ranks);
  });
  EXPECT_GT(median_cosine(old, load(folder / "v.npy")), 0.8);
}

TEST(Align, RefusesBeforeTraining) {
  const auto graph = planted({});
  const Model few =
      support::model_of({{"0", {1, 0, 0}}, {"1", {0, 1, 0}}, {"2", {0, 0, 0}}, {"x", {0, 0, 1}}});
  const Model enough = support::model_of({{"0", {1, 0}}, {"1", {0, 1}}});
  const Control control = {.on_progress = [](const Progress&) { ADD_FAILURE(); }};
  EXPECT_THAT([&] { train(graph, {}, control, {.align_model = &few}); }, refuses_with("2 with a vector"));
  EXPECT_THAT([&] { train(graph, {.dimensions = 8}, control, {.align_model = &enough}); },
              refuses_with("has 2 dimensions"));
  const auto directed = std::make_shared<const Graph>(graph_of({{"0", "1"}, {"1", "2"}}, true));
  EXPECT_THAT([&] { train(directed, {.task = "links"}, control, {.align_model = &enough}); },
              refuses_with("own axes"));
  EXPECT_THAT(
      [&] {
        drift(few, support::model_of({{"a", {1, 0}}, {"b", {0, 1}}}));
      },
      refuses_with("too few"));
}

TEST(Drift, PutsRewiredNodesFirstWhateverTheDimensions) {
  const auto graph = planted({});
  // Every 21st node gets the neighbours of the next community in place of its own.
  const auto moved = [](NodeIndex node) { return node % 21 == 0; };
  const auto rewired = reversed(*graph, [&](NodeIndex end, NodeIndex other) {
    return moved(other) && !moved(end) ? (end + 1) % graph->node_count() : end;
  });
  const Model old = train(graph, {.dimensions = 16});
  const Model now = train(rewired, {.dimensions = 24, .seed = 3});
  const std::vector<NodeDrift> drifts = drift(old, now, {.threads = 1});
  ASSERT_EQ(drifts.size(), 400);
  EXPECT_GE(
      std::ranges::count_if(std::span(drifts).first(20),
                            [&](NodeDrift one) { return moved(node_named(*graph, rewired->ids[one.node])); }),
      17);
  EXPECT_EQ(drift(old, now, {.threads = 3}), drifts);
}

TEST(Drift, IsNotPulledAlongByTheNodesThatMoved) {
  const Model old = train(planted({}), {.dimensions = 16});
  Model now = {old.graph, old.vectors.copy()};
  for (NodeIndex node = 0; node < 400; node += 5)
    std::ranges::copy(old.vectors.row(node + 1), now.vectors.row(node).begin());
  for (const NodeDrift one : drift(old, now)) ASSERT_EQ(one.drift > 1e-4, one.node % 5 == 0) << one.node;
}

TEST(Update, PlacesNodesOnceTheyAreReachable) {
  const Model old = train(planted({.noise = 0.05}), {.dimensions = 16});
  const Updated first = update(old, graph_of({{"x", "y"}, {"y", "z"}}));
  EXPECT_EQ(first.counts.unplaced_nodes, 3);
  const Updated second = update(first.model, graph_of({{"x", "1"}, {"x", "5"}}));
  EXPECT_EQ(second.counts, (UpdateCounts{.new_links = 2, .placed_old_nodes = 3}));
  for (const char* id : {"x", "y", "z"})
    EXPECT_GT(cosine_of(vector_of(second.model, id), vector_of(old, "1")), 0.5) << id;
  EXPECT_TRUE(
      std::ranges::equal(second.model.vectors.values().first(old.vectors.size()), old.vectors.values()));
}

TEST(Update, GivesTheSameModelWhenItUsesTheOldOneUp) {
  // Large enough for whole pages to be handed over.
  Model old = {planted({.nodes = 20000, .links_each = 1}), Matrix(20000, 30)};
  Random random;
  std::ranges::generate(old.vectors.values(), [&] { return random.unit(); });
  const Graph change = graph_of({{"x", "1"}, {"y", "z"}});
  const Matrix expected = update(old, change).model.vectors;
  EXPECT_TRUE(update(std::move(old), change).model.vectors == expected);
}

TEST(Update, KeepsTheSidesRight) {
  for (const bool directed : {false, true}) {
    Graph graph = graph_of({{"ann", "tea"}, {"bo", "tea"}, {"bo", "jam"}}, directed);
    graph.sides = {0, 1, 0, 1};
    const Model old = train(std::make_shared<const Graph>(std::move(graph)), {.dimensions = 4});
    const auto sides_after = [&](std::initializer_list<TestLink> links, const Removal& removal = {}) {
      return update(old, graph_of(links, directed), {.remove = removal}).model.graph->sides;
    };
    EXPECT_THAT(sides_after({{"cy", "jam"}, {"cy", "pen"}, {"di", "ink"}}),
                ElementsAre(0, 1, 0, 1, 0, 1, 0, 1));
    EXPECT_EQ(sides_after({{"pen", "ann"}}).size(), directed ? 0 : 5);
    EXPECT_THAT(sides_after({{"ann", "bo"}}), ElementsAre());
    EXPECT_THAT(sides_after({}, {.nodes = {"bo"}}), ElementsAre(0, 1, kNoSide));
  }
}

TEST(Remove, LeavesTheOtherNodesAsTheyWere) {
  const auto graph = planted({.typed = true, .text = true});
  Model old = train(graph, {.method = "hegan", .dimensions = 8, .num_walks = 1, .epochs = 1});
  old.parameters.tables["predictor.other"] = Matrix(1, 3);
  const UpdateOptions options = {.remove = {.nodes = {"7", "0", "x", "399", "nobody"}}};
  const Updated updated = update(old, graph_of({{"7", "8"}}), options);
  EXPECT_THAT(updated.removed, ElementsAre(0, 7, 399));
  EXPECT_EQ(updated.counts.not_found, 2);
  const Model now = from_bytes(to_bytes(updated.model));
  ASSERT_EQ(now.graph->node_count(), 397);
  EXPECT_EQ(now.parameters.tables.at("predictor.other").columns(), 3);
  for (NodeIndex node = 0; node < 397; ++node) {
    const NodeIndex before = node_named(*graph, now.graph->ids[node]);
    ASSERT_TRUE(std::ranges::equal(now.vectors.row(node), old.vectors.row(before)));
    ASSERT_TRUE(std::ranges::equal(now.parameters.tables.at(kDiscriminatorTable).row(node),
                                   old.parameters.tables.at(kDiscriminatorTable).row(before)));
    ASSERT_EQ(now.graph->type(node), graph->type(before));
    ASSERT_EQ(now.graph->texts.vocabulary[now.graph->texts.of(node).back()],
              graph->texts.vocabulary[graph->texts.of(before).back()]);
  }
}

TEST(Remove, TakesLinksByTheirDirectionAndRelation) {
  for (const bool directed : {false, true}) {
    const TestLink likes = {"a", "b", 2, "likes"};
    const TestLink knows = {"a", "b", 1, "knows"};
    const TestLink back = {"b", "a", 1, "likes"};
    const auto graph =
        std::make_shared<const Graph>(graph_of({back, likes, knows, {"b", "c", 1, "knows"}}, directed));
    const Model old = train(graph, {.dimensions = 4});
    const auto without = [&](const NamedLink& link) {
      return update(old, {}, {.remove = {.links = {link}}});
    };
    EXPECT_EQ(*without({"a", "b", "LIKES"}).model.graph,
              graph_of({back, knows, {"b", "c", 1, "knows"}}, directed));
    EXPECT_EQ(without({"a", "b"}).counts.removed_links, directed ? 2 : 3);
    EXPECT_EQ(without({"a", "b", "hates"}).counts, UpdateCounts{.not_found = 1});
    EXPECT_THAT([&] { update(old, {}, {.remove = {.nodes = {"b"}}}); }, refuses_with("no link"));
  }
}

}  // namespace
}  // namespace amble
