#include <algorithm>

#include "amble/search.h"
#include "base/random.h"
#include "io/support.h"

namespace amble {
namespace {

/// With one cluster, the vectors have no structure for an index to use.
Model clustered(std::size_t clusters) {
  Random random(5);
  support::Vectors vectors(3000, {"", std::vector<float>(21)});
  for (std::size_t node = 0; node < vectors.size(); ++node) {
    Random centre(node % clusters);
    std::ranges::generate(vectors[node].second,
                          [&] { return random.unit() - 0.5F + (clusters > 1 ? centre.unit() - 0.5F : 0); });
  }
  std::ranges::fill(vectors[7].second, 0.0F);
  return support::model_of(vectors);
}

TEST(Index, FindsNearlyAllNeighboursWithOrWithoutClustersOnAnyThreads) {
  for (const std::size_t clusters : {1, 40}) {
    const Model model = clustered(clusters);
    const std::vector<NodeIndex> nodes = all_nodes(*model.graph);
    const auto exact = similar(model, nodes, {.exact = true});
    support::Notes notes;
    notes.control.threads = 1;
    const auto found = similar(model, nodes, {.exact = false}, notes.control);
    EXPECT_THAT(notes.all, testing::Contains(testing::HasSubstr("approximate index")));
    EXPECT_EQ(similar(model, nodes, {.exact = false}, {.threads = 3}), found);
    std::ptrdiff_t hits = 0;
    for (const NodeIndex node : nodes) {
      ASSERT_EQ(found[node].size(), node == 7 ? 0 : 10);
      for (const Neighbour& neighbour : found[node]) hits += std::ranges::count(exact[node], neighbour);
    }
    EXPECT_GT(hits, 0.95 * 10 * 3000) << clusters;
  }
}

TEST(Index, ScansEverythingForAQueryWhoseListsAreTooShort) {
  const Model model = clustered(40);
  const auto found = similar(model, all_nodes(*model.graph), {.k = 70, .exact = false});
  EXPECT_EQ(std::ranges::count(found, 70, &std::vector<Neighbour>::size), 2999);
}

TEST(SaveRanking, WritesATableWithQuotedIds) {
  const Model model = support::model_of({{"a,b", {1, 0}}, {"c", {2, 0}}, {"none", {0, 0}}});
  const std::vector<NodeIndex> nodes = all_nodes(*model.graph);
  const support::Folder folder;
  save_ranking(*model.graph, nodes, similar(model, nodes), folder / "near.CSV");
  EXPECT_EQ(folder.read("near.CSV"), "node,neighbour,score\n\"a,b\",c,1\nc,\"a,b\",1\n");
  EXPECT_THAT([&] { check_save_ranking(folder / "near.npy"); }, support::refuses_with(".csv or .tsv"));
}

}  // namespace
}  // namespace amble
