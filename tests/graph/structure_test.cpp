#include <gmock/gmock.h>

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
