// Whole walks against their exact probabilities, which the tests work out from each rule's definition.

#include <gmock/gmock.h>

#include <functional>
#include <set>

#include "amble/error.h"
#include "sampling/biased_walker.h"
#include "sampling/metapath_walker.h"
#include "support/chi_square.h"
#include "support/networks.h"

namespace amble {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Walk = std::vector<NodeIndex>;
using Odds = std::map<Walk, double>;
/// The relative odds that a walk goes on along an arc.
using Rule = std::function<double(const Walk&, ArcIndex)>;

Odds exact_walks(const Graph& graph, NodeIndex start, std::size_t length, const Rule& rule) {
  Odds odds = {{{start}, 1}};
  for (std::size_t step = 1; step < length; ++step) {
    Odds longer;
    for (const auto& [walk, chance] : odds) {
      double total = 0;
      for (ArcIndex arc = graph.offsets[walk.back()]; arc < graph.offsets[walk.back() + 1]; ++arc)
        total += rule(walk, arc);
      if (total == 0) longer[walk] += chance;
      for (ArcIndex arc = graph.offsets[walk.back()]; arc < graph.offsets[walk.back() + 1] && total > 0;
           ++arc) {
        Walk next = walk;
        next.push_back(graph.targets[arc]);
        if (rule(walk, arc) > 0) longer[next] += chance * rule(walk, arc) / total;
      }
    }
    odds = std::move(longer);
  }
  return odds;
}

testing::AssertionResult walks_follow(const Walker& walker, NodeIndex start, std::size_t length,
                                      const Odds& odds) {
  constexpr std::size_t kWalks = 20000;
  WalkBatch batch = {length, std::vector(kWalks * length, start), std::vector<std::uint32_t>(kWalks, 1)};
  for (std::size_t walk = 0; walk < kWalks; ++walk) batch.randoms.push_back(Random(1).stream(walk));
  walker.complete(batch);
  std::size_t next = 0;
  return follows(
      odds,
      [&] {
        const auto walk = batch[next++];
        return Walk(walk.begin(), walk.end());
      },
      kWalks);
}

// With a self loop, two relations between one pair, and when directed a sink.
Graph tangle(bool directed) {
  return graph_of({{"a", "b", 1, "x"},
                   {"a", "b", 2, "y"},
                   {"a", "c", 3, "x"},
                   {"b", "c", 0.5, "x"},
                   {"b", "d", 4, "y"},
                   {"c", "a", 1, "y"},
                   {"c", "c", 1, "x"},
                   {"c", "e", 2, "y"},
                   {"d", "b", 1, "x"},
                   {"d", "a", 1, "x"}},
                  directed);
}

Graph plain_graph() {
  GraphBuilder builder;
  for (const char* link : {"ab", "ac", "bc", "bd", "cd", "de"}) builder.add_link({link, 1}, {link + 1, 1});
  for (int leaf = 0; leaf < 40; ++leaf) builder.add_link("b", std::to_string(leaf));
  return builder.build();
}

Graph shop(bool directed = false) {
  GraphBuilder builder({.directed = directed});
  for (const char* user : {"ann", "bo", "cy"}) builder.add_node(user, "user");
  for (const char* item : {"pen", "ink", "cup"}) builder.add_node(item, "item");
  builder.add_node("desk", "tag");
  for (const auto& [source, target, weight, relation] : std::vector<TestLink>{{"ann", "pen", 1, "buys"},
                                                                              {"ann", "ink", 3, "buys"},
                                                                              {"bo", "ink", 1, "buys"},
                                                                              {"bo", "pen", 1, "views"},
                                                                              {"pen", "desk", 1, "has"},
                                                                              {"cup", "desk", 2, "has"},
                                                                              {"cy", "ann", 1, "knows"}}) {
    builder.add_link(source, target, weight, relation);
  }
  return builder.build();
}

Rule by_types(const Graph& graph, const std::vector<std::string>& cycle) {
  return [&graph, cycle](const Walk& walk, ArcIndex arc) {
    return graph.type_names[graph.type(graph.targets[arc])] == cycle[walk.size() % cycle.size()]
               ? graph.weight(arc)
               : 0;
  };
}

TEST(PlainWalker, FollowsWeightsAndDirections) {
  for (const Graph& graph : {tangle(false), tangle(true), plain_graph()}) {
    const Rule rule = [&](const Walk& /*walk*/, ArcIndex arc) { return graph.weight(arc); };
    EXPECT_TRUE(walks_follow(PlainWalker(graph), 0, 4, exact_walks(graph, 0, 4, rule)));
  }
}

TEST(PlainWalker, FailsTheTestOfAnotherRule) {
  const Graph graph = tangle(false);
  const Rule rule = [&](const Walk& /*walk*/, ArcIndex arc) { return graph.weight(arc) + 0.5; };
  EXPECT_FALSE(walks_follow(PlainWalker(graph), 0, 4, exact_walks(graph, 0, 4, rule)));
}

TEST(RelationWalker, PicksARelationAndThenANeighbour) {
  for (const Graph& graph : {tangle(false), tangle(true)}) {
    const Array<float> balanced = GroupedNeighbours::balanced_weights(graph);
    const Rule rule = [&](const Walk& walk, ArcIndex arc) {
      double total = 0;
      for (ArcIndex other = graph.offsets[walk.back()]; other < graph.offsets[walk.back() + 1]; ++other) {
        if (graph.relation(other) == graph.relation(arc)) total += graph.weight(other);
      }
      EXPECT_NEAR(balanced[arc], graph.weight(arc) / total, 1e-6);
      return graph.weight(arc) / total;
    };
    EXPECT_TRUE(walks_follow(RelationWalker(graph), 0, 4, exact_walks(graph, 0, 4, rule)));
  }
}

class BiasedWalks : public testing::TestWithParam<std::pair<double, double>> {};

INSTANTIATE_TEST_SUITE_P(PAndQ, BiasedWalks,
                         testing::Values(std::pair(0.25, 4), std::pair(4, 0.25), std::pair(0.1, 0.5),
                                         std::pair(30, 30), std::pair(2, 5), std::pair(8, 2),
                                         std::pair(1e-6, 1), std::pair(1e6, 1e6), std::pair(1e6, 1e-6),
                                         std::pair(1e-6, 1e-6)));

TEST_P(BiasedWalks, FollowTheSecondOrderRule) {
  const double p = GetParam().first;
  const double q = GetParam().second;
  for (const Graph& graph : {tangle(false), tangle(true), plain_graph()}) {
    const Rule rule = [&](const Walk& walk, ArcIndex arc) -> double {
      if (walk.size() == 1) return graph.weight(arc);
      const NodeIndex previous = walk[walk.size() - 2];
      if (graph.targets[arc] == previous) return graph.weight(arc) / p;
      return graph.weight(arc) /
             (std::ranges::count(graph.neighbours(previous), graph.targets[arc]) > 0 ? 1 : q);
    };
    EXPECT_TRUE(walks_follow(BiasedWalker(graph, p, q), 0, 4, exact_walks(graph, 0, 4, rule)));
  }
}

// Some buckets of so many long lists overflow.
TEST(BiasedWalker, KnowsEveryNeighbourInADenseNetwork) {
  const auto graph = planted({.nodes = 200, .links_each = 50, .noise = 1});
  const BiasedWalker walker(*graph, 1, 1e-9);
  const WalkBatch walks = WalkPlan{walker, graph->node_count(), 1, 50, Random(1)}.make(0, 200);
  for (std::size_t walk = 0; walk < walks.size(); ++walk) {
    for (std::size_t step = 2; step < 50; ++step)
      ASSERT_THAT(graph->neighbours(walks[walk][step - 2]),
                  testing::Not(testing::Contains(walks[walk][step])));
  }
}

TEST(MetapathWalker, MixesTheMetapathsThatANodeCanStart) {
  const Graph graph = shop();
  const MetapathWalker walker(
      graph, {parse_metapath(graph, "User, item, user"), parse_metapath(graph, "has,has^-1")}, true);
  const NodeIndex pen = node_named(graph, "pen");
  Odds odds = exact_walks(graph, pen, 5, by_types(graph, {"item", "user"}));
  odds.merge(exact_walks(graph, pen, 5, by_types(graph, {"item", "tag"})));
  EXPECT_TRUE(walks_follow(walker, pen, 5, odds));
}

TEST(MetapathWalker, EndsAtADeadEndAndKnowsWhatItReaches) {
  const Graph graph = shop();
  const MetapathWalker walker(graph, {parse_metapath(graph, "user,item,tag")}, false);
  EXPECT_EQ(walker.paths()[0].spelling(graph), "user,item,tag,item,user");
  EXPECT_TRUE(
      walks_follow(walker, 0, 7, exact_walks(graph, 0, 7, by_types(graph, {"user", "item", "tag", "item"}))));
  EXPECT_THAT(walker.reachable(), testing::ElementsAre(true, true, false, true, true, true, true));
}

TEST(Metapath, NamesTheImpossibleStep) {
  const Graph graph = shop();
  EXPECT_THAT([&] { parse_metapath(graph, "item,user,tag"); },
              ThrowsMessage<InputError>(HasSubstr("step 2 (user,tag)")));
  EXPECT_THAT([&] { parse_metapath(graph, "buys,knows"); },
              ThrowsMessage<InputError>(HasSubstr("step 2 (knows)")));
  EXPECT_THAT([&] { parse_metapath(graph, "user,shop"); }, ThrowsMessage<InputError>(HasSubstr("'shop'")));
}

TEST(Metapath, ComesFromTheSchema) {
  const auto spelt = [](const Graph& graph) {
    std::set<std::string> paths;
    for (const Metapath& path : schema_metapaths(graph)) paths.insert(path.spelling(graph));
    return paths;
  };
  EXPECT_THAT(spelt(shop()),
              testing::ElementsAre("buys,buys^-1", "has,has^-1", "knows,knows^-1", "views,views^-1"));
  EXPECT_THAT(spelt(shop(true)), testing::ElementsAre("item,tag", "user,item", "user,user,user"));
}

TEST(WalkPlan, StartsOnceAtEachNodeInEachPass) {
  const Graph graph = plain_graph();
  const PlainWalker walker(graph);
  const WalkPlan plan = {walker, graph.node_count(), 2, 3, Random(1)};
  const WalkBatch walks = plan.make(0, plan.size());
  std::array<Walk, 2> starts;
  for (std::size_t walk = 0; walk < walks.size(); ++walk)
    starts.at(walk / graph.node_count()).push_back(walks[walk][0]);
  EXPECT_NE(starts[0], starts[1]);
  EXPECT_THAT(starts[0], testing::UnorderedElementsAreArray(std::set(starts[1].begin(), starts[1].end())));
  EXPECT_THAT(plan.make(50, 51)[0], testing::ElementsAreArray(walks[50].begin(), walks[50].end()));
}

}  // namespace
}  // namespace amble
