#include <gmock/gmock.h>

#include "base/threads.h"
#include "graph/components.h"
#include "graph/kinds.h"
#include "support/networks.h"

namespace amble {
namespace {

TEST(ConnectedComponents, IgnoreDirection) {
  const ConnectedComponents found =
      connected_components(graph_of({{"a", "b"}, {"c", "d"}, {"e", "e"}, {"f", "d"}, {"f", "g"}}, true));
  EXPECT_THAT(found.of_node, testing::ElementsAre(0, 0, 1, 1, 2, 1, 1));
  EXPECT_THAT(found.sizes, testing::ElementsAre(2, 4, 1));
}

TEST(ConnectedComponents, AreThoseOfASearchOnAnyThreads) {
  Random random(1);
  GraphBuilder builder;
  for (int link = 0; link < 9000; ++link)
    builder.add_link(std::to_string(random.below(12000)), std::to_string(random.below(12000)));
  const Graph graph = builder.build();
  std::vector<NodeIndex> expected(graph.node_count(), kNoNode);
  for (NodeIndex first = 0, count = 0; first < graph.node_count(); ++first) {
    if (expected[first] != kNoNode) continue;
    for (std::vector<NodeIndex> reached = {first}; !reached.empty();) {
      const NodeIndex node = reached.back();
      reached.pop_back();
      if (std::exchange(expected[node], count) == kNoNode)
        reached.insert(reached.end(), graph.neighbours(node).begin(), graph.neighbours(node).end());
    }
    ++count;
  }
  for (const std::int64_t threads : {1, 3})
    with_threads({.threads = threads}, [&] { EXPECT_EQ(connected_components(graph).of_node, expected); });
}

TEST(NodeKinds, FollowFromRelationsThatKeepClassesApart) {
  EXPECT_THAT(
      node_kinds(graph_of({{"ann", "pen", 1, "buys"}, {"bo", "ink", 1, "buys"}, {"ink", "blue", 1, "is"}})),
      testing::ElementsAre(0, 1, 0, 1, 2));
  EXPECT_THAT(node_kinds(graph_of({{"ann", "bo", 1, "likes"}, {"bo", "cy", 1, "likes"}})),
              testing::IsEmpty());
}

TEST(NodeSides, AreThoseOfAnUndirectedGraphWithEvenCyclesOnly) {
  EXPECT_THAT(
      sides_by_colouring(graph_of({{"a", "x"}, {"a", "y"}, {"a", "z"}, {"b", "x"}, {"b", "y"}, {"b", "z"}})),
      testing::ElementsAre(0, 1, 1, 1, 0));
  EXPECT_THAT(sides_by_colouring(graph_of({{"a", "b"}, {"b", "c"}, {"c", "a"}, {"a", "d"}, {"b", "d"}})),
              testing::IsEmpty());
  EXPECT_THAT(sides_by_colouring(graph_of({{"a", "b"}, {"b", "c"}})), testing::IsEmpty());
}

TEST(RelationTargets, AreSortedAndDistinct) {
  const Graph graph =
      graph_of({{"ann", "pen", 1, "buys"}, {"bo", "pen", 1, "buys"}, {"pen", "ann", 1, "suits"}}, true);
  EXPECT_EQ(relation_targets(graph)[0], std::vector<NodeIndex>{1});
  EXPECT_EQ(relation_targets(graph)[1], std::vector<NodeIndex>{0});
}

}  // namespace
}  // namespace amble
