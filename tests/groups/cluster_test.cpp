#include <gmock/gmock.h>

#include "amble/error.h"
#include "amble/groups.h"
#include "amble/titles.h"
#include "amble/train.h"
#include "cluster/silhouette.h"
#include "eval/metrics.h"
#include "groups/blobs.h"

namespace amble {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<std::uint32_t> groups_of_sizes(const std::vector<std::uint64_t>& sizes) {
  std::vector<std::uint32_t> groups;
  for (std::uint32_t group = 0; group < sizes.size(); ++group)
    groups.insert(groups.end(), sizes[group], group);
  return groups;
}

TEST(ClusterNodes, FindsHowManyThereAre) {
  using Sizes = std::vector<std::uint64_t>;
  for (const Sizes& sizes : {Sizes{3, 3}, Sizes{1000, 1000}, Sizes{1500, 300, 40}, Sizes(150, 20)}) {
    const std::vector<std::uint32_t> truth = groups_of_sizes(sizes);
    const Model model = blobs(truth, 0.1F);
    EXPECT_EQ(cluster_nodes(model).clusters, truth) << sizes.size();
    EXPECT_EQ(cluster_nodes(model, {.k = std::ssize(sizes)}).sizes, sizes);
  }
}

TEST(ClusterNodes, KeepsGroupsApartThatAreSmallerThanAListOfNearest) {
  GraphBuilder builder;
  for (int node = 0; node < 120; ++node)
    builder.add_link(std::to_string(node), std::to_string(node - node % 3 + (node + 1) % 3));
  const Model triangles = train(std::make_shared<const Graph>(builder.build()), {});
  EXPECT_EQ(cluster_nodes(triangles).clusters, groups_of_sizes(std::vector<std::uint64_t>(40, 3)));
}

TEST(ClusterNodes, GainsFromGoodLinksAndSurvivesRandomOnes) {
  const std::vector<std::uint32_t> truth = in_turn(2000);
  Model model = blobs(truth, 0.5F);
  const auto score = [&] {
    return normalized_mutual_information(truth, cluster_nodes(model, {.k = 4}).clusters);
  };
  const double without_links = score();
  model.graph = planted({.nodes = 2000, .noise = 0.15});
  EXPECT_GT(score(), without_links + 0.03);
  model.graph = planted({.nodes = 2000, .noise = 1});
  EXPECT_GT(score(), without_links - 0.05);
}

TEST(ClusterNodes, TakesTinyEqualAndZeroVectors) {
  EXPECT_THAT(cluster_nodes(blobs({0}, 0)).sizes, ElementsAre(1));
  EXPECT_THAT(cluster_nodes(blobs({0, 1}, 0), {.k = 2}).sizes, ElementsAre(1, 1));
  EXPECT_THAT(cluster_nodes(blobs(groups_of_sizes({300}), 0)).sizes, ElementsAre(300));
  Model model = blobs({0, 0, 0, 1, 1, 1, 1}, 0.01F);
  std::ranges::fill(model.vectors.row(3), 0.0F);
  EXPECT_THAT(cluster_nodes(model).clusters, ElementsAre(0, 0, 0, kUnclustered, 1, 1, 1));
  EXPECT_THAT([&] { cluster_nodes(model, {.k = 7}); }, ThrowsMessage<InputError>(HasSubstr("the 6 nodes")));
}

TEST(ClusterNodes, GivesTheSameForATypeOnAnyThreads) {
  Model model = blobs(in_turn(4000), 1);
  model.graph = planted({.nodes = 4000, .typed = true});
  for (const ClusterNodesOptions& options : {ClusterNodesOptions{.type = "item"}, {.k = 7, .type = "item"}}) {
    const NodeClusters found = cluster_nodes(model, options, {.threads = 1});
    ASSERT_EQ(found.nodes.size(), 2000);
    EXPECT_EQ(found.nodes.front(), kCommunities);
    EXPECT_TRUE(found == cluster_nodes(model, options, {.threads = 3}));
  }
}

TEST(Silhouette, IsThatOfItsDefinition) {
  // East and north in one community, and two points in the west.
  Matrix points(4, 2);
  std::ranges::copy(std::array<float, 8>{1, 0, 0, 1, -1, 0, -1, 0}, points.data());
  const Communities communities{{0, 0, 1, 1}, 2};
  EXPECT_NEAR(silhouette(points, Communities::singletons(4).of_node, communities,
                         community_sums(points, communities)),
              (0.5 + 0 + 1 + 1) / 4, 1e-6);
}

TEST(Titles, StandForTheirNodesAfterTheIds) {
  Graph graph = *blobs({0, 0, 0, 0, 0, 0}, 0).graph;
  for (const char* title : {"1", "Heat", "heat", "Alien", "Alien", "Fargo"}) graph.titles.push_back(title);
  const auto find = [&](const std::string& name) { return find_by_id_or_title(graph, {&name, 1}).front(); };
  EXPECT_EQ(find("1"), 1);
  EXPECT_EQ(find("heat"), 2);
  EXPECT_EQ(find("FARGO"), 5);
  EXPECT_THAT([&] { find("Alien"); }, ThrowsMessage<InputError>(HasSubstr("3, 4")));
  EXPECT_THAT([&] { find("Fargoo"); }, ThrowsMessage<InputError>(HasSubstr("'Fargo'")));
}

}  // namespace
}  // namespace amble
