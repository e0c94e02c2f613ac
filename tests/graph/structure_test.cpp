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

}  // namespace
}  // namespace amble
