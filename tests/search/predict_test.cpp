#include <algorithm>
#include <cmath>

#include "amble/search.h"
#include "amble/split.h"
#include "amble/train.h"
#include "eval/pairs.h"
#include "io/support.h"
#include "predict/ranker.h"
#include "support/networks.h"

namespace amble {
namespace {

using support::refuses_with;

Model trained(Graph graph, const std::string& method = "deepwalk") {
  return train(std::make_shared<const Graph>(std::move(graph)),
               {.method = method, .dimensions = 16, .num_walks = 4});
}

/// Each user buys and views items of their own community, and lives in one town.
Graph shop(bool typed, bool named, bool directed = false) {
  Random random(2);
  GraphBuilder builder({.directed = directed});
  for (std::size_t link = 0; link < 800; ++link) {
    const std::string user = "u" + std::to_string(link % 80);
    const std::string item = "i" + std::to_string(random.below(25) * kCommunities + link % kCommunities);
    const std::string town = "t" + std::to_string(link % kCommunities);
    builder.add_node(user, typed ? "user" : "");
    builder.add_node(item, typed ? "item" : "");
    builder.add_link(user, item, 1, named ? std::array{"bought", "viewed"}[link / 400] : "");
    if (!named || link >= 80) continue;
    builder.add_node(town, typed ? "town" : "");
    builder.add_link(user, town, 1, "lives");
  }
  return builder.build();
}

/// The first letters of the targets.
std::string kinds(const Model& model, const char* id, const PredictOptions& options) {
  const auto found = predict(model, std::array{node_named(*model.graph, id)}, options);
  std::string letters;
  for (const LikelyLink& link : found.at(0)) letters += model.graph->ids[link.target][0];
  return letters;
}

TEST(Predict, FindsHeldOutLinksAndNoKnownOnesOnAnyThreads) {
  const Split parts = split(*planted({.nodes = 200, .links_each = 12, .noise = 0.02}));
  const Model model = trained(*parts.train);
  const std::vector<NodeIndex> nodes = all_nodes(*model.graph);
  const auto found = predict(model, nodes, {.k = 40}, {.threads = 1});
  EXPECT_EQ(predict(model, nodes, {.k = 40}, {.threads = 3}), found);
  EXPECT_EQ(predict(model, std::array{nodes[9]}, {.k = 40})[0].front().target, found[9].front().target);
  for (const NodeIndex node : nodes) {
    ASSERT_EQ(found[node].size(), 40);
    EXPECT_TRUE(std::ranges::is_sorted(found[node], std::greater(), &LikelyLink::score));
    EXPECT_TRUE(std::ranges::none_of(found[node], [&](const LikelyLink& link) {
      return link.target == node || are_linked(*model.graph, node, link.target) ||
             link.relation != kNoRelation;
    }));
  }
  const auto hits = std::ranges::count_if(parts.test, [&](const Link& link) {
    return std::ranges::count(found[link.source], link.target, &LikelyLink::target) == 1;
  });
  EXPECT_GT(hits * 10, std::ssize(parts.test) * 9);  // Chance would find a fifth.
}

TEST(Predict, OffersTheRightKindOfNodeWithOrWithoutTypes) {
  for (const bool typed : {false, true}) {
    for (const bool named : {false, true}) {
      const Model model = trained(shop(typed, named));
      EXPECT_EQ(kinds(model, "u3", {.k = 50}), std::string(50, 'i')) << typed << named;
      EXPECT_EQ(kinds(model, "i4", {.k = 50}), std::string(50, 'u')) << typed << named;
    }
    const Model directed = trained(shop(typed, false, true));
    EXPECT_EQ(kinds(directed, "u3", {.k = 50}), std::string(50, 'i')) << typed;
    EXPECT_EQ(kinds(directed, "i4", {}), "") << typed;
  }
}

TEST(Predict, FollowsTheRelationFromEitherEnd) {
  Model model = trained(shop(true, true), "hegan");
  EXPECT_EQ(kinds(model, "u3", {.relation = "lives"}), "ttt");
  EXPECT_EQ(kinds(model, "u3", {.type = "town"}), "ttt");
  EXPECT_EQ(kinds(model, "t0", {.k = 2, .relation = "Lives"}), "uu");
  EXPECT_EQ(kinds(model, "i4", {.relation = "lives"}), "");
  // What was only viewed can still be bought.
  EXPECT_GT(kinds(model, "u3", {.k = 200, .relation = "bought"}).size(),
            kinds(model, "u3", {.k = 200}).size());
  EXPECT_THAT([&] { kinds(model, "u3", {.relation = "sold"}); }, refuses_with("are: bought, lives, viewed"));

  const std::array asker = {NodeIndex{0}};
  const auto with_matrices = predict(model, asker, {.relation = "bought"});
  model.parameters.tables.at(kRelationTable) = Matrix(3, 16);
  EXPECT_THAT([&] { predict(model, asker); }, refuses_with("do not fit"));
  model.parameters = {};
  EXPECT_NE(predict(model, asker, {.relation = "bought"}), with_matrices);
}

TEST(Predict, CopesWithTinyAndDirectedGraphs) {
  const Model model = trained(graph_of({{"a", "b"}, {"b", "c"}, {"c", "c"}}, true));
  EXPECT_EQ(kinds(model, "a", {}), "c");
  EXPECT_EQ(kinds(model, "b", {}), "a");
  EXPECT_EQ(kinds(trained(graph_of({{"a", "b"}})), "a", {}), "");
  EXPECT_THAT([] { kinds(support::model_of({{"a", {1}}}), "a", {}); }, refuses_with("Only a .amble model"));
}

TEST(ConditionalLogit, RecoversTheWeightOfAFeature) {
  // One node with the feature, against a sample that stands for six without: chosen 3 times in 5, so e^w = 9.
  const Alternative marked = {{1, 0, 0, 5, 0}};
  std::vector<ChoiceSet> choices(3000, {marked, {.count = 6}});
  choices.resize(5000, {{}, marked, {.count = 5}});
  const LinkFeatures weights = fit_conditional_logit(choices, {8, 0, 0, 0, 0});
  EXPECT_NEAR(weights[kCosine], std::log(9), 0.02);
  EXPECT_EQ(weights[kTwoSteps], 0);
}

}  // namespace
}  // namespace amble
