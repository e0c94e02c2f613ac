// What each part of `auto` adds, and what must not disturb it.

#include <gmock/gmock.h>
#include <unistd.h>

#include "amble/files.h"
#include "methods/shapes.h"

namespace amble {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string plan_for(const std::shared_ptr<const Graph>& graph, TrainOptions options = {}) {
  std::string notes;
  options.dimensions = 8;
  train(graph, options, {.on_note = [&](std::string_view note) { notes += note; }});
  return notes;
}

TEST(Auto, WalksOnlyWhenAsked) {
  EXPECT_THAT(plan_for(planted({.links_each = 2, .text = true})), Not(HasSubstr("walks")));
  EXPECT_THAT(plan_for(planted({}), {.num_walks = 3, .epochs = 2}),
              HasSubstr("walks of 40 steps, 6 from each"));
}

TEST(Auto, GivesTheSameBytesOnAnyThreads) {
  for (const std::size_t links_each : {6, 20}) {
    const auto graph =
        planted({.nodes = 2000, .links_each = links_each, .typed = true, .text = links_each == 6});
    const Model model = train(graph, {.dimensions = 21}, {.threads = 1});
    EXPECT_GT(community_accuracy(model.vectors), 0.98);
    EXPECT_TRUE(to_bytes(train(graph, {.dimensions = 21}, {.threads = 5})) == to_bytes(model));
  }
}

TEST(Auto, IgnoresTheDirectionOfLinks) {
  const auto plain = planted({.nodes = 2000, .links_each = 2});
  GraphBuilder builder({.directed = true});
  for (NodeIndex node = 0; node < plain->node_count(); ++node) builder.add_node(plain->ids[node]);
  add_links(builder, *plain);
  EXPECT_NEAR(community_accuracy(train(shared(builder.build()), {.dimensions = 16}).vectors),
              community_accuracy(train(plain, {.dimensions = 16}).vectors), 0.02);
}

TEST(Auto, LetsOneLinkToACategoryCount) {
  const auto random_links = planted({.noise = 1});
  GraphBuilder builder;
  for (std::size_t node = 0; node < 400; ++node) builder.add_node(std::to_string(node));
  add_links(builder, *random_links, "", "knows");
  for (std::size_t node = 0; node < 400; ++node)
    builder.add_link(std::to_string(node), "kind" + std::to_string(node % kCommunities), 1, "is");
  const auto graph = shared(builder.build());
  EXPECT_THAT(plan_for(graph), HasSubstr("categories"));
  EXPECT_THAT(plan_for(planted({.typed = true})), Not(HasSubstr("categories")));
  EXPECT_GT(community_accuracy(train(graph, {}).vectors), 0.95);
}

TEST(Auto, GivesNodesWithTheSameNeighboursTheSameVector) {
  const auto shop = shared(graph_of({{"ann", "pen", 1},
                                     {"bo", "pen", 5},
                                     {"ann", "ink", 1},
                                     {"bo", "ink", 5},
                                     {"cy", "ink"},
                                     {"cy", "cap"},
                                     {"di", "cap"}}));
  const auto star =
      shared(graph_of({{"hub", "ann"}, {"hub", "bo"}, {"hub", "cy"}, {"hub", "di"}, {"cy", "di"}}));
  const auto triangle = shared(graph_of({{"ann", "bo"}, {"bo", "cy"}, {"cy", "ann"}}));
  for (const auto& graph : {shop, star, triangle}) {
    for (const char* method : {"auto", "spectral"}) {
      const Matrix vectors = train(graph, {.method = method}).vectors;
      EXPECT_GT(cosine(vectors.row(node_named(*graph, "ann")), vectors.row(node_named(*graph, "bo"))), 0.99);
    }
  }
}

TEST(Auto, DoesNotBlowUpFaintDifferencesInATinyNetwork) {
  GraphBuilder builder;
  for (int purchase = 1; purchase < 60; ++purchase)
    builder.add_link("user" + std::to_string(purchase / 6), "item" + std::to_string(purchase % 6));
  const auto shop = shared(builder.build());
  const Matrix vectors = train(shop, {}).vectors;
  EXPECT_GT(cosine(vectors.row(node_named(*shop, "user0")), vectors.row(node_named(*shop, "user1"))), 0.7);
}

TEST(Auto, KeepsTheTextThatOnlyNodesWithoutLinksRepeat) {
  const auto plain = planted({.text = true});
  GraphBuilder builder;
  for (int node = 0; node < 40; ++node)
    builder.add_node("new" + std::to_string(node), "", node % 2 == 0 ? "dog food" : "board games");
  add_links(builder, *plain);
  const Matrix vectors = train(shared(builder.build()), {}).vectors;
  EXPECT_GT(cosine(vectors.row(0), vectors.row(2)), cosine(vectors.row(0), vectors.row(1)) + 0.5);
}

// The planted network, with this text in place of that of three nodes in ten.
std::shared_ptr<const Graph> with_gaps(const std::function<std::string(NodeIndex)>& filler) {
  const auto full = planted({.nodes = 1000, .links_each = 2, .noise = 0.3, .text = true});
  Random random(5);
  GraphBuilder builder;
  for (NodeIndex node = 0; node < full->node_count(); ++node) {
    std::string text;
    for (const WordIndex word : full->texts.of(node)) text += std::string(full->texts.vocabulary[word]) + " ";
    builder.add_node(full->ids[node], "", random.below(10) < 3 ? filler(node) : text);
  }
  add_links(builder, *full);
  return shared(builder.build());
}

TEST(Auto, TakesAPlaceholderForAnEmptyCell) {
  const Matrix expected = train(with_gaps([](NodeIndex) { return ""; }), {}).vectors;
  const std::vector<std::function<std::string(NodeIndex)>> fillers = {
      [](NodeIndex) { return "NA"; }, [](NodeIndex) { return "No abstract available"; },
      [](NodeIndex node) { return "Paper " + std::to_string(node) + " has not been scanned yet"; },
      [](NodeIndex node) {
        Random random(node);
        return "No abstract available. Added " + std::to_string(1990 + random.below(30)) + "-" +
               std::to_string(1 + random.below(12)) + "-" + std::to_string(1 + random.below(28));
      },
      [](NodeIndex node) { return node / kCommunities % 2 == 0 ? "N/A" : "unknown"; }};
  for (const auto& filler : fillers) {
    const Matrix vectors = train(with_gaps(filler), {}).vectors;
    double error = 0;
    for (std::size_t node = 1; node < 1000; ++node) {
      error += std::abs(cosine(vectors.row(node), vectors.row(node - 1)) -
                        cosine(expected.row(node), expected.row(node - 1)));
    }
    EXPECT_LT(error / 1000, 0.01) << filler(0);
  }
}

TEST(Auto, IgnoresTextThatTellsNoNodesApart) {
  const auto plain = planted({.nodes = 1000});
  const auto with_text = [&](const std::function<std::string(NodeIndex)>& text) {
    GraphBuilder builder;
    for (NodeIndex node = 0; node < plain->node_count(); ++node)
      builder.add_node(plain->ids[node], "", text(node));
    add_links(builder, *plain);
    return train(shared(builder.build()), {}).vectors;
  };
  const Matrix expected = with_text([](NodeIndex) { return ""; });
  EXPECT_TRUE(with_text([](NodeIndex node) { return node == 7 ? "two words" : ""; }) == expected);
  EXPECT_TRUE(with_text([](NodeIndex) { return "user"; }) == expected);
}

TEST(Auto, StaysInTheSpaceOfItsStartingVectors) {
  const auto graph = planted({.nodes = 1000, .text = true});
  const Model first = train(graph, {.seed = 5});
  const std::string path = testing::TempDir() + std::to_string(getpid()) + "auto-start.amble";
  save(first, path);
  for (const TrainOptions& options : {TrainOptions{}, TrainOptions{.epochs = 1, .precision = "half"}}) {
    const Model second = train(graph, options, {}, {.init = path});
    EXPECT_EQ(second.options.method, "auto");
    double likeness = 0;
    for (std::size_t node = 0; node < 1000; ++node)
      likeness += cosine(first.vectors.row(node), second.vectors.row(node));
    EXPECT_GT(likeness / 1000, 0.9);
  }
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace amble
