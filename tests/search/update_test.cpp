#include "amble/update.h"

#include <algorithm>
#include <cstring>

#include "amble/files.h"
#include "amble/search.h"
#include "io/support.h"
#include "support/networks.h"
#include "update/neighbour_regression.h"

namespace amble {
namespace {

using support::refuses_with;

Model trained(std::shared_ptr<const Graph> graph, const std::string& method = "deepwalk") {
  return train(std::move(graph), {.method = method, .dimensions = 20, .num_walks = 4});
}

/// Of the five nearest old nodes, how many are in the community.
std::ptrdiff_t at_home(std::vector<Neighbour> old, std::size_t community) {
  std::erase_if(old, [](const Neighbour& near) { return near.node >= Planted().nodes; });
  old.resize(std::min<std::size_t>(old.size(), 5));
  return std::ranges::count_if(old,
                               [&](const Neighbour& near) { return near.node % kCommunities == community; });
}

std::ptrdiff_t at_home(const Model& model, const char* id, std::size_t community) {
  return at_home(similar(model, std::array{node_named(*model.graph, id)})[0], community);
}

Graph newcomers(bool typed) {
  GraphBuilder builder;
  for (const char* id : {"linked", "next", "last", "written", "lost", "island"}) {
    builder.add_node(id, typed ? "user" : "",
                     std::string_view(id) == "written" ? "w41 w45 w50 w57 unheard" : "");
  }
  for (const char* old : {"1", "5", "9", "13"}) builder.add_link("linked", old);
  builder.add_link("linked", "next");
  builder.add_link("next", "last");
  builder.add_link("lost", "island");
  return builder.build();
}

bool starts_with(const Matrix& table, const Matrix& start) {
  return std::memcmp(table.data(), start.data(), start.size() * sizeof(float)) == 0;
}

TEST(Update, PlacesNewNodesByLinksAndTextAndKeepsOldVectors) {
  for (const std::string method : {"deepwalk", "dwlti", "hegan"}) {
    SCOPED_TRACE(method);
    const bool typed = method == "hegan";
    const Model old = trained(planted({.noise = 0.05, .typed = typed, .text = true}), method);
    const Updated updated = update(old, newcomers(typed), {}, {.threads = 1});
    EXPECT_EQ(updated.counts, (UpdateCounts{.new_nodes = 6, .new_links = 7, .unplaced_nodes = 2}));
    EXPECT_TRUE(starts_with(updated.model.vectors, old.vectors));
    for (const char* id : {"linked", "next", "last"}) EXPECT_GE(at_home(updated.model, id, 1), 4) << id;
    EXPECT_GE(at_home(updated.model, "written", 2), 4);

    const std::string bytes = to_bytes(updated.model);
    EXPECT_TRUE(to_bytes(update(old, newcomers(typed), {}, {.threads = 3}).model) == bytes);
    const Model loaded = from_bytes(bytes);
    EXPECT_EQ(loaded.parameters.tables.size(), typed ? 3 : 1);
    EXPECT_TRUE(to_bytes(update(loaded, newcomers(typed), {.refine = true}).model) == bytes);
    EXPECT_EQ(predict(loaded, std::array{node_named(*loaded.graph, "linked")})[0].at(0).target % kCommunities,
              1);
  }
}

TEST(Update, RefiningMovesOnlyTheNodesThatChanged) {
  const Model old = trained(planted({.noise = 0.05}));
  GraphBuilder builder;
  for (int other = 3; other < 400; other += 8) builder.add_link("0", std::to_string(other));
  const Graph change = builder.build();
  EXPECT_EQ(update(old, change).model.vectors, old.vectors);
  const Updated refined = update(old, change, {.refine = true});
  EXPECT_EQ(refined.counts.moved_nodes, refined.counts.new_links + 1);
  EXPECT_GE(at_home(refined.model, "0", 3), 4);
  EXPECT_GE(at_home(refined.model, "3", 3), 4);
  EXPECT_TRUE(std::ranges::equal(refined.model.vectors.row(2), old.vectors.row(2)));
}

TEST(SimilarToText, FindsTheCommunityThatUsesTheWords) {
  const Model model = trained(planted({.text = true}));
  support::Notes notes;
  EXPECT_EQ(at_home(similar_to_text(model, "W61, w70 and w85", {}, notes.control), 3), 5);
  EXPECT_THAT(notes.all, testing::ElementsAre("No node's text has and"));
  EXPECT_THAT([&] { similar_to_text(model, "w611"); }, refuses_with("Did you mean"));
  EXPECT_THAT([&] { similar_to_text(model, " ?"); }, refuses_with("no words"));
  EXPECT_THAT([] { similar_to_text(support::model_of({{"a", {1}}}), "a"); }, refuses_with("no text"));
}

/// A model of some files, to which others are added.
class Files : public testing::Test {
 protected:
  void start(std::string_view edges, std::string_view nodes = {}, const ReadOptions& options = {}) {
    model_ = trained(read(edges, nodes, options));
  }
  std::shared_ptr<const Graph> read(std::string_view edges, std::string_view nodes = {},
                                    ReadOptions options = {}) {
    if (!nodes.empty()) options.nodes = folder_.write("nodes.csv", nodes);
    return read_graph(folder_.write("edges.csv", edges), options).graph;
  }
  /// Loading checks every invariant of the graph.
  Graph add(std::string_view edges, std::string_view nodes = {}) {
    const auto input = [&](const char* name, std::string_view text) {
      return text.empty() ? std::nullopt : std::optional<Input>(folder_.write(name, text));
    };
    const Network change = read_change(*model_.graph, input("more.csv", edges), input("new.csv", nodes));
    return *from_bytes(to_bytes(update(model_, *change.graph).model)).graph;
  }

  support::Folder folder_;
  Model model_;
};

TEST_F(Files, GiveTheGraphOfBothTablesReadTogether) {
  struct Case {
    std::string header, before, after;
    ReadOptions options;
  };
  for (const Case& tables : std::vector<Case>{
           {"source,target\n", "a,b\nb,c\n", "d,a\nc,a\nd,d\n"},
           {"source,target,weight\n", "a,b,1\nb,c,1\n", "d,a,2\nc,b,3\n", {.directed = true}},
           {"user,item\n", "1,1\n1,2\n2,2\n", "3,1\n1,3\n", {.bipartite = true}},
           {"source,target,relation\n", "a,b,likes\nb,c,knows\n", "d,a,LIKES\na,d,knows\nc,c,likes\n"},
           {"source,target,relation\n",
            "a,b,likes\nb,c,knows\n",
            "d,a,knows\n",
            {.symmetric = {{"knows"}}}}}) {
    start(tables.header + tables.before, {}, tables.options);
    EXPECT_EQ(add(tables.header + tables.after),
              *read(tables.header + tables.before + tables.after, {}, tables.options))
        << tables.after;
  }
}

TEST_F(Files, FindTheSidesOfABipartiteModelHoweverTheyAreWritten) {
  start("user,item\n1,1\n1,2\n2,2\n", {}, {.bipartite = true});
  const Graph expected = add("user,item\n3,1\n");
  for (const char* edges : {"item,user\n1,3\n", "3,1\n", "source,target\nuser:3,item:1\n"})
    EXPECT_EQ(add(edges), expected) << edges;
}

TEST_F(Files, TellAHeaderFromALinkByTheModelsIds) {
  start("source,target\nann,bo\nbo,cy\n");
  EXPECT_EQ(add("dee,ann\neve,cy\n"), add("source,target\ndee,ann\neve,cy\n"));
  EXPECT_EQ(add("source,target\n"), *model_.graph);
  EXPECT_THAT([&] { add("wizard,spell\n"); }, refuses_with("may be a header"));
}

TEST_F(Files, TakeTypesAndRelationsFromTheModelOrSayWhatIsMissing) {
  start("source,target,relation\nann,tea,buys\nbo,tea,buys\nann,rome,lives\nbo,rome,works\n",
        "node,type\nann,user\nbo,user\ntea,item\nrome,town\n");
  const Graph graph = add("source,target\ncy,tea\n");
  EXPECT_EQ(graph.type_names[graph.type(4)], "user");
  EXPECT_EQ(graph.relations[graph.relation(graph.offsets[4])].name, "buys");
  EXPECT_EQ(add("source,target,relation\nacme,tea,makes\n", "node,type\nacme,firm\n").relations.size(), 8);
  EXPECT_THAT([&] { add("source,target\nann,pen\n"); }, refuses_with("which type the new node 'pen' has"));
  EXPECT_THAT([&] { add("source,target\ncy,rome\n"); }, refuses_with("any of lives, works"));
  EXPECT_THAT([&] { add("", "node,type\ntea,user\n"); }, refuses_with("'item' in the model"));
  EXPECT_THAT([&] { add(""); }, refuses_with("nothing to add"));
}

TEST_F(Files, ReplaceTheWeightsAndTextsThatTheyGive) {
  start("source,target,weight\na,b,2\nb,c,5\n", "node,text\na,one two\nb,two\n");
  EXPECT_EQ(add("source,target\nb,a\n"), *model_.graph);
  EXPECT_EQ(add("source,target,weight\nb,a,3\n", "node,text\nb,three\n"),
            *read("source,target,weight\na,b,3\nb,c,5\n", "node,text\na,one two\nb,three\n"));
  EXPECT_THAT([&] { add("source,target,relation\na,c,likes\n"); }, refuses_with("links have none"));
  EXPECT_THAT([&] { update(model_, graph_of({{"a", "c"}}, true)); }, refuses_with("directed = false"));
}

TEST(NeighbourRegression, NeverPlacesAwayFromTheWiderNeighbourhood) {
  constexpr std::size_t kWidth = 16;
  Random random(1);
  Matrix means(200, 2 * kWidth);
  Matrix vectors(200, kWidth);
  for (float& value : means.values()) value = random.unit() - 0.5F;
  for (std::size_t row = 0; row < vectors.rows(); ++row) {
    for (std::size_t at = 0; at < kWidth; ++at)
      vectors.row(row)[at] = 2 * means.row(row)[at] - means.row(row)[kWidth + at];
  }
  const NeighbourRegression regression(std::move(means), std::move(vectors));
  std::vector<float> asked(2 * kWidth);
  asked[0] = asked[kWidth + 1] = 1;
  std::vector<float> placed(kWidth);
  regression.apply(asked, placed);
  EXPECT_GT(placed[0], placed[1]);
  EXPECT_GT(placed[1], 0);
}

}  // namespace
}  // namespace amble
