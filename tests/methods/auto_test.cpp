// The steps that `auto` chooses, and what each is for.

#include <gmock/gmock.h>

#include "amble/files.h"
#include "methods/recipes.h"
#include "spectral/relation_means.h"

namespace amble {
namespace {

using testing::HasSubstr;
using testing::Not;

std::shared_ptr<const Graph> shared(Graph graph) {
  return std::make_shared<const Graph>(std::move(graph));
}

std::string plan_for(const std::shared_ptr<const Graph>& graph, TrainOptions options = {}) {
  std::string notes;
  options.dimensions = 8;
  train(graph, options, {.on_note = [&](std::string_view note) { notes += note; }});
  return notes;
}

// Each link once, from the node that comes first.
void add_links(GraphBuilder& builder, const Graph& graph, const std::string& prefix = "",
               std::string_view relation = "") {
  for (NodeIndex node = 0; node < graph.node_count(); ++node)
    builder.add_node(prefix + std::string(graph.ids[node]));
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    for (const NodeIndex other : graph.neighbours(node)) {
      if (node >= other) continue;
      builder.add_link(prefix + std::string(graph.ids[node]), prefix + std::string(graph.ids[other]), 1,
                       relation);
    }
  }
}

Matrix some_rows(const Matrix& vectors, std::size_t first, std::size_t count) {
  Matrix rows(count, vectors.columns());
  std::ranges::copy(vectors.values().subspan(first * vectors.columns(), rows.size()), rows.data());
  return rows;
}

TEST(Auto, WalksOnlyWhereTheyPayOrAreAskedFor) {
  EXPECT_THAT(plan_for(planted({})), Not(HasSubstr("walks")));
  EXPECT_THAT(plan_for(planted({}), {.num_walks = 3}), HasSubstr("DeepWalk (3 walks"));
  EXPECT_THAT(plan_for(planted({.links_each = 2})), HasSubstr("DeepWalk"));
  EXPECT_THAT(plan_for(planted({.text = true})), HasSubstr("DWLTI"));
}

TEST(Auto, GivesTheSameBytesWithoutWalks) {
  for (const std::size_t links_each : {6, 20}) {
    const auto graph = planted({.nodes = 2000, .links_each = links_each, .typed = true});
    const Model model = train(graph, {.dimensions = 21}, {.threads = 1});
    EXPECT_TRUE(model.history.empty());
    EXPECT_GT(community_accuracy(model.vectors), 0.98);
    EXPECT_TRUE(to_bytes(train(graph, {.dimensions = 21}, {.threads = 5})) == to_bytes(model));
  }
}

TEST(Auto, FiltersASparseNetworkLongerThanSpectralDoesInEitherDirection) {
  GraphBuilder builder({.directed = true});
  add_links(builder, *planted({.nodes = 4000, .links_each = 2}));
  const auto graph = shared(builder.build());
  EXPECT_GT(community_accuracy(train(graph, {.dimensions = 16}).vectors),
            community_accuracy(train(graph, {.method = "spectral", .dimensions = 16}).vectors) + 0.05);
}

TEST(Auto, KeepsComponentsApartAndTheCommunitiesOfEach) {
  GraphBuilder builder;
  for (const char* prefix : {"a", "b"}) add_links(builder, *planted({.noise = 0.3}), prefix);
  const Matrix vectors = train(shared(builder.build()), {.dimensions = 32}).vectors;
  EXPECT_GT(community_accuracy(some_rows(vectors, 0, 400)), 0.95);
  EXPECT_GT(community_accuracy(some_rows(vectors, 400, 400)), 0.95);
  double gap = 0;
  for (std::size_t node = 0; node + 1 < 400; ++node)
    gap +=
        cosine(vectors.row(node), vectors.row(node + 1)) - cosine(vectors.row(node), vectors.row(node + 401));
  EXPECT_GT(gap / 400, 0.2);
}

TEST(Auto, AddsAPartForRelationsOnlyIfSomeLeadToCategories) {
  EXPECT_EQ(category_share(*planted({.typed = true})), 0);
  GraphBuilder builder;
  const auto random_links = planted({.noise = 1});
  add_links(builder, *random_links, "", "knows");
  for (std::size_t node = 0; node < 400; ++node)
    builder.add_link(std::to_string(node), "kind" + std::to_string(node % kCommunities), 1, "is");
  const auto graph = shared(builder.build());
  EXPECT_NEAR(category_share(*graph), 800.0 / static_cast<double>(graph->arc_count()), 1e-9);
  EXPECT_THAT(plan_for(graph), HasSubstr("categories"));
  EXPECT_GT(community_accuracy(some_rows(train(graph, {}).vectors, 0, 400)), 0.95);
}

}  // namespace
}  // namespace amble
