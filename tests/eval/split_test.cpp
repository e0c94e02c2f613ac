#include "amble/split.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <set>

#include "amble/files.h"
#include "eval/pairs.h"
#include "io/graph/times.h"
#include "io/support.h"

namespace amble {
namespace {

using support::Folder;
using support::refuses_with;
using testing::ElementsAre;
using testing::HasSubstr;

/// Users who buy and view items, some both and some twice, and who follow each other.
Graph shop(bool directed, bool typed) {
  GraphBuilder builder({.directed = directed});
  const auto id = [](char kind, std::uint64_t number) { return fmt::format("{}{}", kind, number); };
  for (int node = 0; node < 40; ++node) {
    builder.add_node(id('u', node), typed ? "user" : "");
    builder.add_node(id('i', node), typed ? "item" : "");
  }
  Random random(2);
  for (int link = 0; link < 100; ++link) {
    builder.add_link(id('u', random.below(39)), id('i', random.below(20)), 2, "buys");
    builder.add_link(id('u', random.below(39)), id('i', random.below(39)), 1, "views");
    builder.add_link(id('u', random.below(20)), id('u', random.below(20)), 1, "follows");
  }
  return builder.build();
}

std::set<NodeIndex> nodes_with_partners(const Graph& graph) {
  std::set<NodeIndex> nodes;
  for (const Pair pair : linked_pairs(graph, {}))
    nodes.insert({static_cast<NodeIndex>(pair >> 32U), static_cast<NodeIndex>(pair)});
  return nodes;
}

std::vector<std::string> rows_of(const Folder& folder, const std::string& name) {
  return absl::StrSplit(folder.read(name), '\n', absl::SkipEmpty());
}

void expect_sound(const Graph& graph, const Split& parts) {
  PairSet held;
  for (const Link& link : parts.test) {
    EXPECT_TRUE(are_linked(graph, link.source, link.target));
    EXPECT_FALSE(are_linked(*parts.train, link.target, link.source));
    EXPECT_EQ(graph.ids[link.source][0], 'u');
    held.insert(pair_of(link.source, link.target));
  }
  const std::size_t pairs = linked_pairs(graph, {}).size();
  EXPECT_NEAR(held.size(), 0.4 * pairs, 0.5);
  EXPECT_EQ(linked_pairs(*parts.train, {}).size(), pairs - held.size());
  EXPECT_EQ(parts.train->arc_count(), graph.arc_count() - parts.test.size() * (graph.directed ? 1 : 2));
  EXPECT_EQ(nodes_with_partners(*parts.train), nodes_with_partners(graph));

  ASSERT_EQ(parts.negatives.size(), parts.test.size());
  for (std::size_t index = 0; index < parts.test.size(); ++index) {
    const Link& link = parts.negatives[index];
    EXPECT_FALSE(link.source == link.target || are_linked(graph, link.source, link.target));
    EXPECT_TRUE(held.insert(pair_of(link.source, link.target)).second);
    EXPECT_EQ(graph.ids[link.target][0], graph.ids[parts.test[index].target][0]);
    EXPECT_TRUE(nodes_with_partners(graph).contains(link.target));
  }
  // Loading checks every invariant of a graph.
  EXPECT_EQ(*from_bytes(to_bytes({parts.train, Matrix(graph.node_count(), 1)})).graph, *parts.train);
}

TEST(Split, HoldsOutWholePairsAndDrawsNonLinksOfTheirKind) {
  for (const bool directed : {false, true}) {
    for (const bool typed : {false, true}) {
      const Graph graph = shop(directed, typed);
      expect_sound(graph, split(graph, {.test_share = 0.4}));
    }
  }
}

TEST(Split, FollowsTheSeedAndTheRelation) {
  const Graph graph = shop(false, true);
  EXPECT_EQ(split(graph).test, split(graph).test);
  EXPECT_NE(split(graph).test, split(graph, {.seed = 2}).test);
  for (const Link& link : split(graph, {.relation = "follows"}).test) {
    EXPECT_EQ(graph.relations[link.relation].name, "follows");
  }
}

TEST(Split, SaysWhenTheGraphIsTooSparseOrTooDense) {
  GraphBuilder builder;
  for (const char* leaf : {"a", "b", "c"}) builder.add_link("hub", leaf);
  builder.add_link("a", "a");
  const Graph star = builder.build();
  EXPECT_THAT([&] { split(star); }, refuses_with("no link can be held out"));
  for (const auto& [source, target] : {std::pair{"a", "b"}, {"b", "c"}, {"c", "a"}})
    builder.add_link(source, target);
  support::Notes notes;
  EXPECT_EQ(split(builder.build(), {.test_share = 0.9}, notes.control).test.size(), 1);
  EXPECT_THAT(notes.all, ElementsAre(HasSubstr("Held out 1 pairs, not 2"), HasSubstr("Found 0 non-links")));
}

TEST(SplitFiles, CutsByTimeAndTrainsOnNothingLater) {
  const Folder folder;
  const auto edges = folder.write("edges.csv",
                                  "source,target,weight,when\n"
                                  "a,d,1,2024-10-01\nd,a,1,2024-11-01\na,b,0.5,2024-01-01\nb,c,1,2024/2/1\n"
                                  "c,d,1,2024-09-30T23:00:00Z\nb,a,1,2024-12-01\nd,new,1,2024-10-01 00:00\n");
  support::Notes notes;
  split_to_files(edges, folder / "new/parts", {.test_share = 0.4, .time = "when"}, {}, notes.control);
  EXPECT_THAT(rows_of(folder, "new/parts/train.tsv"),
              ElementsAre("source\ttarget\tweight\ttime", "a\tb\t0.5\t2024-01-01", "b\tc\t1\t2024/2/1",
                          "c\td\t1\t2024-09-30T23:00:00Z"));
  EXPECT_THAT(rows_of(folder, "new/parts/test.tsv"), ElementsAre("source\ttarget", "a\td", "d\tnew"));
  EXPECT_THAT(rows_of(folder, "new/parts/test_neg.tsv"), ElementsAre("source\ttarget", "a\tc", "d\tb"));
  EXPECT_THAT(notes.all, testing::Contains(HasSubstr("1 rows from after the cut")));
}

TEST(SplitFiles, LeavesAHalfLifeToTraining) {
  const Folder folder;
  const auto edges =
      folder.write("edges.csv", "source,target,day,edge_id\na,b,1,5\nb,c,2,4\nc,d,3,3\nd,a,99,2\na,b,99,1\n");
  const ReadOptions reading = {.half_life = "1"};
  split_to_files(edges, folder / "random", {.test_share = 0.25}, reading);
  EXPECT_EQ(rows_of(folder, "random/train.tsv")[0], "source\ttarget\ttime");

  const SplitOptions by_day = {.test_share = 0.25, .time = "day"};
  split_to_files(edges, folder / "late", by_day, reading);
  const auto from_files = read_graph(folder / "late/train.tsv", reading).graph;
  const auto in_memory =
      split(*read_graph(edges, reading).graph, read_edge_rows(edges, reading, "day"), by_day, reading, {})
          .train;
  const auto expected = testing::Pointwise(testing::FloatEq(), {0.25F, 0.25F, 0.5F, 0.5F, 1.0F, 1.0F});
  EXPECT_THAT(from_files->weights, expected);
  EXPECT_THAT(in_memory->weights, expected);
  EXPECT_THAT([&] { split_to_files(edges, folder / "other", {.time = "edge_id"}, reading); },
              refuses_with("would go by 'day'"));
}

TEST(SplitFiles, RefusesTimesWithTwoReadings) {
  StringList cells;
  cells.push_back("2024-01-02");
  cells.push_back("01/02/2024");
  EXPECT_THAT([&] { parse_times(cells, "when"); }, refuses_with("link 2 has '01/02/2024'"));
}

TEST(SplitFiles, KeepsUsersAndItemsApart) {
  for (const bool shared_ids : {true, false}) {
    std::string table = "user,item\n";
    for (int row = 0; row < 60; ++row)
      table += fmt::format("{},{}\n", row % 15, row % 14 + (shared_ids ? 0 : 100));
    const Folder folder;
    const ReadOptions options{.bipartite = shared_ids};
    const SplitCounts counts = split_to_files(folder.write("edges.csv", table), folder / ".", {}, options);
    EXPECT_EQ(std::tuple(counts.train, counts.test, counts.negatives), std::tuple(48, 12, 12));
    const auto train = read_graph(folder / "train.tsv", options).graph;
    for (const char* name : {"test.tsv", "test_neg.tsv"}) {
      for (const Link& link : links_in(*train, read_edge_rows(folder / name))) {
        ASSERT_TRUE(link.source != kNoNode && link.target != kNoNode);
        EXPECT_FALSE(are_linked(*train, link.source, link.target));
        EXPECT_THAT(std::string(train->ids[link.target]), testing::MatchesRegex("item:.*|1.."));
      }
    }
    EXPECT_THAT([&] { split_to_files(folder / "train.tsv", folder / "."); }, refuses_with("would overwrite"));
  }
}

}  // namespace
}  // namespace amble
