#include <algorithm>
#include <cmath>

#include "amble/files.h"
#include "amble/predict.h"
#include "amble/split.h"
#include "amble/train.h"
#include "eval/pairs.h"
#include "io/support.h"
#include "linalg/conditional_logit.h"
#include "predict/path_rules.h"
#include "support/networks.h"

namespace amble {
namespace {

using support::refuses_with;

Model trained_by_auto(Graph graph) {
  return train(std::make_shared<const Graph>(std::move(graph)), {.dimensions = 16});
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
  const Model model = trained_by_auto(*parts.train);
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
      const Model model = trained_by_auto(shop(typed, named));
      EXPECT_EQ(kinds(model, "u3", {.k = 50}), std::string(50, 'i')) << typed << named;
      EXPECT_EQ(kinds(model, "i4", {.k = 50}), std::string(50, 'u')) << typed << named;
    }
    const Model directed = trained_by_auto(shop(typed, false, true));
    EXPECT_EQ(kinds(directed, "u3", {.k = 50}), std::string(50, 'i')) << typed;
    EXPECT_EQ(kinds(directed, "i4", {}), "") << typed;
  }
}

TEST(Predict, FollowsTheRelationFromEitherEnd) {
  const Model model = trained_by_auto(shop(true, true));
  EXPECT_EQ(kinds(model, "u3", {.relation = "lives"}), "ttt");
  EXPECT_EQ(kinds(model, "u3", {.type = "town"}), "ttt");
  EXPECT_EQ(kinds(model, "t0", {.k = 2, .relation = "Lives"}), "uu");
  EXPECT_EQ(kinds(model, "i4", {.relation = "lives"}), "");
  // What was only viewed can still be bought.
  EXPECT_GT(kinds(model, "u3", {.k = 200, .relation = "bought"}).size(),
            kinds(model, "u3", {.k = 200}).size());
  EXPECT_THAT([&] { kinds(model, "u3", {.relation = "sold"}); }, refuses_with("are: bought, lives, viewed"));
}

TEST(Predict, CopesWithTinyAndDirectedGraphs) {
  const Model model = trained_by_auto(graph_of({{"a", "b"}, {"b", "c"}, {"c", "c"}}, true));
  EXPECT_EQ(kinds(model, "a", {}), "c");
  EXPECT_EQ(kinds(model, "b", {}), "a");
  EXPECT_EQ(kinds(trained_by_auto(graph_of({{"a", "b"}})), "a", {}), "");
  EXPECT_THAT([] { kinds(support::model_of({{"a", {1}}}), "a", {}); }, refuses_with("Only a .amble model"));
}

TEST(Predictor, ScoresAPairAloneAsItRanksIt) {
  const Model model = trained_by_auto(*planted({.nodes = 1200, .links_each = 8, .noise = 0.05}));
  const Predictor predictor(model);
  const std::array<Query, 1> query = {{{.source = 5}}};
  const std::vector<LikelyLink> many = predictor.predict(query, {.k = 30, .known = true})[0];
  EXPECT_EQ(predictor.predict(query, {.k = 3, .known = true})[0],
            std::vector(many.begin(), many.begin() + 3));
  EXPECT_EQ(predictor.predict(query, {.known = true}, {.among = {{many[7].target}}})[0],
            std::vector{many[7]});
  const std::vector<LikelyLink> fresh = predictor.predict(query, {.k = 30})[0];
  for (const LikelyLink& link : fresh)
    EXPECT_FLOAT_EQ(predictor.score(std::array{Link{5, link.target}})[0], link.score);
  EXPECT_TRUE(std::isnan(predictor.score(std::array{Link{5, kNoNode}})[0]));
}

TEST(Predictor, IsSavedInTheModelAndOtherwiseFittedAlike) {
  Model model = trained_by_auto(shop(true, true));
  const support::Folder folder;
  save(model, folder / "m.amble");
  const Model loaded = load(folder / "m.amble", {}, Keep::kRelations);
  EXPECT_EQ(loaded.parameters.tables.size(), 1);
  model.parameters = {};
  EXPECT_EQ(predict(loaded, all_nodes(*model.graph)), predict(model, all_nodes(*model.graph)));
}

TEST(Predictor, FindsTheOddOneAmongItsOwnLinks) {
  GraphBuilder builder;
  for (int one = 0; one < 24; ++one) {
    for (int other = one + 1; other < (one / 12 + 1) * 12; ++other)
      builder.add_link(std::to_string(one), std::to_string(other));
  }
  builder.add_link("3", "20");
  const Model model = trained_by_auto(builder.build());
  std::vector<Link> links;
  for (const NodeIndex target : model.graph->neighbours(3)) links.push_back({3, target});
  std::vector<float> scores = Predictor(model).score(links);
  const float odd = scores.back();
  scores.pop_back();
  EXPECT_LT(100 * odd, std::ranges::min(scores));
  EXPECT_FLOAT_EQ(Predictor(model).score(std::array{Link{20, 3}})[0], odd);
}

TEST(Predictor, FollowsHighRatingsAndExplainsABasket) {
  GraphBuilder builder;
  for (int fan = 0; fan < 20; ++fan) {
    for (const char* film : {"1", "2"})
      builder.add_link("u" + std::to_string(fan), (fan < 10 ? "a" : "b") + std::string(film), 4);
  }
  for (const auto& [user, stars] : {std::pair{"ann", 5}, {"bo", 1}}) {
    builder.add_link(user, "a1", stars);
    builder.add_link(user, "b1", 6 - stars);
  }
  const Model model = trained_by_auto(builder.build());
  EXPECT_EQ(kinds(model, "ann", {}), "ab");
  EXPECT_EQ(kinds(model, "bo", {}), "ba");
  const NodeIndex seen = node_named(*model.graph, "b2");
  const LikelyLink offer =
      Predictor(model).predict(std::array{Query{.basket = {seen}}}, {.explain = true})[0].at(0);
  EXPECT_EQ(model.graph->ids[offer.target], "b1");
  EXPECT_EQ(offer.because, std::vector{seen});
}

TEST(Predictor, RanksByPopularityWhereNothingElseTells) {
  // Each new node links to the ends of two random links, which favours hubs and makes no communities.
  Random random(3);
  std::vector<std::uint64_t> ends = {0, 1};
  GraphBuilder builder;
  for (std::uint64_t link = 4; link < 4000; ++link) {
    ends.insert(ends.end(), {link / 2, ends[random.below(ends.size())]});
    builder.add_link(std::to_string(link / 2), std::to_string(ends.back()));
  }
  const Model model = trained_by_auto(builder.build());
  const Graph& graph = *model.graph;
  const std::vector<NodeIndex> nodes = all_nodes(graph);
  const auto hubs = std::ranges::count_if(predict(model, nodes, {.k = 1}), [&](const auto& offers) {
    return graph.degree(offers.at(0).target) > 20;
  });
  EXPECT_GT(hubs * 10, std::ssize(nodes) * 9);
}

TEST(Predictor, TellsANewItemByItsText) {
  GraphBuilder builder;
  for (int link = 0; link < 60; ++link) {
    const std::string item = "i" + std::to_string(link % 7);
    builder.add_link("u" + std::to_string(link / 2), item);
    builder.add_node(item, "", "green tea " + item);
  }
  builder.add_node("new", "", "black tea");
  const Model model = trained_by_auto(builder.build());
  EXPECT_EQ(kinds(model, "new", {.k = 3}), "uuu");
  EXPECT_THAT(kinds(model, "u1", {}), testing::HasSubstr("n"));
}

TEST(Predictor, TakesAGridForOneKindOfNode) {
  GraphBuilder builder;
  for (int cell = 0; cell < 25; ++cell) {
    if (cell % 5 < 4) builder.add_link(std::to_string(cell), std::to_string(cell + 1));
    if (cell < 20) builder.add_link(std::to_string(cell), std::to_string(cell + 5));
  }
  EXPECT_EQ(kinds(trained_by_auto(builder.build()), "12", {.k = 30}).size(), 20);
}

TEST(Predictor, LosesNothingToNeedlessTypes) {
  const Split parts = split(*planted({.nodes = 800, .links_each = 10, .noise = 0.02}));
  const Graph& plain = *parts.train;
  GraphBuilder builder;
  for (NodeIndex node = 0; node < plain.node_count(); ++node)
    builder.add_node(plain.ids[node], std::to_string(Random(node).below(50)));
  for (NodeIndex node = 0; node < plain.node_count(); ++node) {
    for (const NodeIndex other : plain.neighbours(node)) builder.add_link(plain.ids[node], plain.ids[other]);
  }
  const auto found = predict(trained_by_auto(builder.build()), all_nodes(plain), {.k = 20});
  std::size_t right = 0;
  for (NodeIndex node = 0; node < plain.node_count(); ++node) {
    for (const LikelyLink& link : found[node])
      right += link.target % kCommunities == node % kCommunities ? 1 : 0;
  }
  EXPECT_GT(right, 19 * plain.node_count());
}

TEST(PathRules, FindACountryByTheTownOfBirth) {
  GraphBuilder builder;
  for (int person = 0; person < 60; ++person) {
    const std::string name = "p" + std::to_string(person);
    builder.add_link(name, "t" + std::to_string(person % 30), 1, "born");
    builder.add_link(name, "p" + std::to_string(Random(person).below(60)), 1, "knows");
    if (person < 30)
      builder.add_link("t" + std::to_string(person), "c" + std::to_string(person % 6), 1, "in");
    if (person > 0) builder.add_link(name, "c" + std::to_string(person % 6), 1, "citizen");
  }
  const Graph graph = builder.build();
  const LinkLists links(graph);
  const PathRules rules = PathRules::from_table(PathRules::mine(links, Random(), {}).to_table(), links);
  const auto channel = [&](const char* name) {
    return links.channel_of(query_of(graph, 0, name).relation, false);
  };
  SparseSums found(graph.node_count());
  rules.apply(links, 0, std::array{Step{node_named(graph, "t0"), channel("born")}}, channel("citizen"),
              found);
  EXPECT_GT(found[node_named(graph, "c0")][0], 0.9);
  EXPECT_LT(found[node_named(graph, "c1")][0], 0.3);
}

TEST(ConditionalLogit, RecoversTheWeightOfAFeature) {
  // One node with the feature, against a sample that stands for six without: chosen 3 times in 5, so e^w = 9.
  const std::vector<ChoiceSet> choices(1000, {{.features = {1}, .chosen = 3}, {.chosen = 2, .count = 6}});
  const LogitFeatures weights = fit_conditional_logit(choices, {8, 0.5F});
  EXPECT_NEAR(weights[0], std::log(9), 0.02);
  EXPECT_EQ(weights[1], 0.5F);
}

}  // namespace
}  // namespace amble
