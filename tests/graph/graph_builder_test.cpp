#include "amble/graph_builder.h"

#include <gmock/gmock.h>

#include <array>
#include <map>
#include <numeric>
#include <random>

#include "amble/summary.h"
#include "base/memory.h"
#include "graph/describe.h"
#include "graph/id_index.h"
#include "graph/validation.h"
#include "io/support.h"

namespace amble {
namespace {

using support::refuses_with;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(GraphBuilder, AddsRepeatsKeepsLoopsAndDropsWeightlessLinks) {
  GraphBuilder builder;
  builder.add_node("alone");
  builder.add_link("b", "a");
  builder.add_link("a", "b", 1.5);
  builder.add_link("a", "a");
  builder.add_link("a", "c", 0);
  const auto [graph, report] = builder.build_network();
  EXPECT_THAT(strings_of(graph->ids), ElementsAre("alone", "b", "a", "c"));
  EXPECT_EQ(arcs_of(*graph), "b>a*2.5 a>b*2.5 a>a");
  EXPECT_EQ(to_text(summarize(*graph, report)),
            "nodes      4; 2 isolated\n"
            "links      2 undirected, weighted; 1 self loop; 1 repeat added to its link; 1 dropped for too "
            "little weight\n");
  EXPECT_EQ(builder.build(), Graph());
}

TEST(GraphBuilder, ASinkIsNotIsolated) {
  GraphBuilder builder({.directed = true});
  builder.add_link("a", "b");
  const Graph graph = builder.build();
  EXPECT_EQ(arcs_of(graph), "a>b");
  EXPECT_TRUE(graph.weights.empty());
  EXPECT_EQ(summarize(graph).isolated_nodes, 0);
}

TEST(GraphBuilder, InfersRelationsFromTypes) {
  GraphBuilder builder;
  builder.add_node("u", "user");
  builder.add_node("v", "User");
  builder.add_node("i", "item");
  builder.add_link("u", "i");
  builder.add_link("i", "v");
  builder.add_link("u", "v");
  builder.add_link("u", "x");
  const Graph graph = builder.build();
  EXPECT_THAT(graph.type_names, ElementsAre("user", "item", "untyped"));
  EXPECT_EQ(arcs_of(graph),
            "u>v:user-user u>i:user-item u>x:user-untyped v>u:user-user v>i:user-item i>u:item-user "
            "i>v:item-user x>u:untyped-user");
  EXPECT_EQ(graph.relations[1], (Relation{"item-user", 0, true}));
  EXPECT_EQ(summarize(graph).links, 4);
  EXPECT_EQ(summarize(graph).relations[0], (NamedCount{"user-item", 2}));
}

TEST(GraphBuilder, AddsAnInverseUnlessTheRelationIsSymmetric) {
  GraphBuilder builder({.symmetric = {"knows"}});
  builder.add_link("a", "b", 1, "cites");
  builder.add_link("a", "a", 1, "Cites");
  builder.add_link("a", "b", 1, "knows");
  builder.add_link("a", "b", 0, "never");
  const Graph graph = builder.build();
  EXPECT_EQ(arcs_of(graph), "a>a:cites a>a:cites^-1 a>b:cites a>b:knows b>a:knows b>a:cites^-1");
  EXPECT_THAT(graph.relations,
              ElementsAre(Relation{"cites", 2}, Relation{"knows", 1}, Relation{"cites^-1", 0, true}));

  builder.add_link("a", "b", 1, "cites");
  EXPECT_THAT([&] { builder.build(); }, refuses_with("symmetric names 'knows'"));
}

TEST(GraphBuilder, AddsNoInverseThatTheLinksHold) {
  GraphBuilder builder;
  for (const char* child : {"b", "c"}) {
    builder.add_link("a", child, 1, "parent");
    builder.add_link(child, "a", 1, "child");
  }
  builder.add_link("b", "c", 1, "sibling");
  builder.add_link("c", "b", 1, "sibling");
  const auto [graph, report] = builder.build_network();
  EXPECT_EQ(arcs_of(*graph), "a>b:parent a>c:parent b>a:child b>c:sibling c>a:child c>b:sibling");
  EXPECT_THAT(graph->relations,
              ElementsAre(Relation{"parent", 1}, Relation{"child", 0}, Relation{"sibling", 2}));
  EXPECT_THAT(report.guesses, ElementsAre(HasSubstr("'parent' and 'child'")));
  EXPECT_EQ(summarize(*graph).links, 3);
}

TEST(GraphBuilder, SplitsTextAlikeWithEveryVersionOfIcu) {
  GraphBuilder builder;
  builder.add_node("mail", "", "@Ada ada＠example.org @ re:work a：b 12:30 \u06DD7");
  EXPECT_EQ(words_of(builder.build(), 0), "ada ada example.org re work a b 12 30 7");
}

TEST(GraphBuilder, SplitsTextIntoFoldedWords) {
  GraphBuilder builder;
  builder.add_node("none", "", " ... ");
  builder.add_node("latin", "", "W12 w12, Straße: don't (3.5) ＡＢ");
  builder.add_node("chinese", "", "我们喜欢音乐。");
  builder.add_node("twice", "", "one");
  builder.add_node("latin", "", "more");
  builder.add_node("twice", "", "one");
  const Graph graph = builder.build();
  EXPECT_EQ(words_of(graph, 0), "");
  EXPECT_EQ(words_of(graph, 1), "w12 w12 strasse don't 3.5 ab more");
  EXPECT_EQ(words_of(graph, 2), "我们 喜欢 音乐");
  EXPECT_EQ(words_of(graph, 3), "one");
  EXPECT_EQ(graph.texts.vocabulary.size(), 10);
}

TEST(GraphBuilder, RefusesBadValues) {
  GraphBuilder builder;
  builder.add_node("a", "user");
  EXPECT_THAT([&] { builder.add_node("a", "item"); }, refuses_with("the types 'user' and 'item'"));
  EXPECT_THAT([&] { builder.add_node(""); }, refuses_with("missing"));
  EXPECT_THAT([&] { builder.add_node(std::string(70'000, 'x')); }, refuses_with("limit is 65536"));
  EXPECT_THAT([&] { builder.add_link("a", "b", -1); }, refuses_with("negative"));
  EXPECT_THAT([&] { builder.add_link("a", "b", 1e300); }, refuses_with("rescale"));
  StringList ids;
  ids.push_back("a");
  EXPECT_THAT([&] { builder.add_nodes(ids); }, refuses_with("two nodes have the id 'a'"));
  const std::array<std::int64_t, 2> ends = {0, 2};
  EXPECT_THAT([&] { builder.add_links({ends, ends}); }, refuses_with("row 1: there is no node at index 2"));
  builder.add_link("a", "b", 3e38);
  builder.add_link("a", "b", 3e38);
  EXPECT_THAT([&] { builder.build(); }, refuses_with("weigh more than"));
}

TEST(GraphBuilder, DoesNotVouchForAnIdThatIsNotText) {
  GraphBuilder builder;
  builder.add_link("a", "\xFF");
  EXPECT_THAT([&] { validate_once(builder.build_network().graph, {}); }, refuses_with("UTF-8"));
}

class LargeGraph : public testing::TestWithParam<bool> {};

// Large enough for several buckets, for bins of two nodes, and for a hub with many repeats.
TEST_P(LargeGraph, MatchesAPlainSumOnAnyNumberOfThreads) {
  constexpr std::int64_t kNodes = 70'000;
  std::mt19937_64 random(7);
  StringList ids;
  for (std::int64_t node = 0; node < kNodes; ++node) ids.push_back(std::to_string(node));
  std::vector<std::int64_t> sources;
  std::vector<std::int64_t> targets;
  std::vector<double> weights;
  std::map<std::pair<std::int64_t, std::int64_t>, double> expected;
  for (int link = 0; link < 50'000; ++link) {
    const auto source = sources.emplace_back(random() % (link % 2 == 0 ? kNodes : 300));
    const auto target = targets.emplace_back(random() % (link % 3 == 0 ? kNodes : 20));
    const double weight = GetParam() ? weights.emplace_back(static_cast<float>(random() % 99 + 1) / 7) : 1;
    expected[{source, target}] += weight;
    if (source != target) expected[{target, source}] += weight;
  }
  const auto build = [&](std::int64_t threads) {
    GraphBuilder builder;
    builder.add_nodes(ids);
    builder.add_links({sources, targets, weights});
    return builder.build({.threads = threads});
  };
  const Graph graph = build(1);
  ASSERT_EQ(graph.arc_count(), expected.size());
  ArcIndex arc = 0;
  for (const auto& [ends, weight] : expected) {
    ASSERT_TRUE(arc >= graph.offsets[ends.first] && arc < graph.offsets[ends.first + 1]);
    ASSERT_EQ(graph.targets[arc], ends.second);
    ASSERT_EQ(graph.weight(arc++), static_cast<float>(weight));
  }
  EXPECT_TRUE(build(5) == graph);
}

// Enough links to be dealt in several runs, and relations that make the keys wider than 32 bits.
TEST_P(LargeGraph, KeepsEachRelationsLinksApart) {
  constexpr std::int64_t kNodes = 40'000;
  constexpr std::int64_t kRelations = 12;
  StringList ids;
  for (std::int64_t node = 0; node < kNodes; ++node) ids.push_back(std::to_string(node));
  GraphBuilder builder({.directed = true});
  builder.add_nodes(ids);
  const auto target_of = [](std::int64_t node, std::int64_t relation) {
    return (node * 7 + relation / 2) % kNodes;
  };
  std::vector<std::int64_t> sources(kNodes);
  std::iota(sources.rbegin(), sources.rend(), 0);
  const std::vector<double> weights(GetParam() ? kNodes : 0, 0.5);
  // The first relation comes twice.
  for (std::int64_t turn = 0; turn <= kRelations; ++turn) {
    std::vector<std::int64_t> targets = sources;
    for (std::int64_t& node : targets) node = target_of(node, turn % kRelations);
    builder.add_links({sources, targets, weights, std::to_string(turn % kRelations)});
  }
  const Network network = builder.build_network();
  const Graph& graph = *network.graph;
  EXPECT_EQ(network.report.repeats, kNodes);
  ASSERT_EQ(graph.arc_count(), kNodes * kRelations);
  EXPECT_NO_THROW(validate(graph));
  std::size_t wrong = 0;
  for (ArcIndex arc = 0; arc < graph.arc_count(); ++arc) {
    const float weight = (GetParam() ? 0.5F : 1) * (graph.relation(arc) == 0 ? 2.0F : 1);
    const bool right =
        graph.targets[arc] == target_of(static_cast<std::int64_t>(arc) / kRelations, graph.relation(arc));
    wrong += right && graph.weight(arc) == weight ? 0 : 1;
  }
  EXPECT_EQ(wrong, 0);
}

INSTANTIATE_TEST_SUITE_P(Weighted, LargeGraph, testing::Bool());

TEST(IdIndex, TellsApartIdsThatDifferInOneByte) {
  StringList ids;
  for (std::size_t length = 1; length <= 20; ++length) {
    ids.push_back(std::string(length, 'a'));
    for (std::size_t at = 0; at < length; ++at)
      ids.push_back(std::string(length, 'a').replace(at, 1, "é", 1));
  }
  const IdIndex index(ids);
  ASSERT_EQ(index.size(), ids.size());
  for (NodeIndex node = 0; node < ids.size(); ++node) EXPECT_EQ(index.find(ids[node]), node);
  EXPECT_EQ(index.find("b"), kNoNode);
  EXPECT_EQ(index.find(""), kNoNode);
}

TEST(Memory, RefusesWithTheFigureNeeded) {
  EXPECT_NO_THROW(require_memory(20'000'000, "a small table"));
  EXPECT_THAT([] { require_memory(900'000'000'000'000, "the table"); },
              refuses_with("the table would need 900000.0 GB of memory, and only"));
}

}  // namespace
}  // namespace amble
