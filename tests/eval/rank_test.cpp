#include <cmath>

#include "amble/eval.h"
#include "amble/queries.h"
#include "io/support.h"
#include "support/networks.h"

namespace amble {
namespace {

using support::refuses_with;

/// By popularity, `likes` leads to a, b, c and d, and comes from p, q, r and s, in these orders.
Model likes() {
  GraphBuilder builder({.directed = true});
  for (const std::string link : {"pa", "pb", "pc", "pd", "qa", "qb", "qc", "ra", "rb", "sa"})
    builder.add_link(link.substr(0, 1), link.substr(1), 1, "likes");
  builder.add_link("t", "d", 1, "hates");
  Model model = {std::make_shared<const Graph>(builder.build()), Matrix(9, 1)};
  std::ranges::fill(model.vectors.values(), 1.0F);
  return model;
}

RankScores popularity(const std::string& test, const std::string& valid, const RankOptions& options) {
  const support::Folder folder;
  const Model model = likes();
  const auto rows = [&](const std::string& text) {
    return read_pairs(*model.graph, folder.write("links.csv", "source,target,relation\n" + text));
  };
  return evaluate_ranking(model, rows(test), rows(valid), options).scores.at(1);
}

TEST(Rank, AsksFromBothEndsAndFiltersTheOtherAnswers) {
  // s is offered b, c, d. For c, the offers are r, s; for d, they are q, r, s.
  const RankScores scores = popularity("s,c,likes\ns,d,likes\n", "", {.k = 2});
  EXPECT_EQ(scores.ranker, "popularity");
  EXPECT_DOUBLE_EQ(scores.recall, 0.5);
  EXPECT_DOUBLE_EQ(scores.ndcg, 1 / (std::log2(3) + 1));
  EXPECT_DOUBLE_EQ(scores.mrr, (1.0 / 2 + 1.0 / 2 + 1.0 / 2 + 1.0 / 3) / 4);
  EXPECT_DOUBLE_EQ(scores.hits, 0.75);
  EXPECT_EQ(popularity("c,s,likes^-1\ns,d,likes\n", "", {.k = 2}), scores);
  EXPECT_EQ(popularity("s,c,likes\n", "s,b,likes\nr,c,likes\n", {.k = 1}),
            (RankScores{"popularity", 1, 1, 1, 1}));
}

TEST(Rank, CountsUnseenEndsAsNotFoundUnlessToldToSkipThem) {
  const std::string test = "r,c,likes\nr,new,likes\nr,newer,likes\nstranger,a,likes\n";
  const RankScores counted = popularity(test, "", {});
  EXPECT_DOUBLE_EQ(counted.recall, (1.0 / 3 + 0) / 2);
  EXPECT_DOUBLE_EQ(counted.mrr, 2.0 / 8);
  EXPECT_EQ(popularity(test, "", {.unseen = "skip"}), (RankScores{"popularity", 1, 1, 1, 1}));
  EXPECT_THAT([] { popularity("R,c,likes\n", "", {}); }, refuses_with("Did you mean 'r'"));
}

TEST(Queries, NameNodesByTheIdsOfTheModel) {
  const support::Folder folder;
  const Graph graph = graph_of({{"#ai", "New York"}, {"Lee, Ann", "user"}});
  const NodeFinder finder(graph);
  const auto among = [&](const std::string& text) {
    Candidates candidates;
    read_among(finder, folder.write("list.txt", text), "", candidates);
    return candidates.among;
  };
  EXPECT_EQ(among("# tags\n#ai\nNew York\nLee, Ann\n"), (std::vector<NodeIndex>{0, 1, 2}));
  EXPECT_EQ(among("user\n\"Lee, Ann\"\n"), (std::vector<NodeIndex>{3, 2}));
  EXPECT_EQ(among("node\n"), std::vector<NodeIndex>());
  EXPECT_THAT([&] { among("New Yrok\n"); }, refuses_with("Did you mean 'New York'"));
}

TEST(Queries, OwnLinksAreEachListedOnce) {
  const EdgeRows rows = own_links(graph_of(
      {{"a", "b", 1, "owns"}, {"c", "a", 1, "owns"}, {"b", "c", 1, "meets"}, {"c", "b", 1, "meets"}}));
  std::vector<std::string> links;
  links.reserve(rows.sources.size());
  for (std::size_t row = 0; row < rows.sources.size(); ++row) {
    links.push_back(std::string(rows.ids[rows.sources[row]]) + ' ' +
                    rows.relation_names[rows.relations[row]] + ' ' +
                    std::string(rows.ids[rows.targets[row]]));
  }
  EXPECT_THAT(links, testing::ElementsAre("a owns b", "b meets c", "c owns a"));
}

}  // namespace
}  // namespace amble
