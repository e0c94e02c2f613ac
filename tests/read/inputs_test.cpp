#include "amble/update.h"
#include "read/packing.h"
#include "read/reading.h"

namespace amble {
namespace {

using testing::ElementsAre;

class SeveralInputs : public testing::Test {
 protected:
  Inputs files(const std::vector<std::string>& texts) {
    Inputs inputs;
    for (const std::string& text : texts)
      inputs.emplace_back(folder_.write(fmt::format("part-{}.csv", count_++), text));
    return inputs;
  }
  Graph read(const std::vector<std::string>& texts, const ReadOptions& options = {}) {
    return *read_graph(files(texts), options).graph;
  }

  support::Folder folder_;
  int count_ = 0;
};

TEST_F(SeveralInputs, EachHaveTheirOwnColumns) {
  const Network network = read_graph(files({"source,target\na,b\n", "", "weight;to;from\n2;c;b\n"}));
  EXPECT_EQ(links_of(*network.graph), "a>b b>c*2");
  EXPECT_THAT(network.report.id_columns, ElementsAre(0, 1, 0, 1, 2, 1));
  EXPECT_EQ(links_of(read(std::vector<std::string>(100, "1 2\n"))), "1>2*100");
  EXPECT_THAT([&] { read({"1 2\n", "# Directed graph\n2 3\n"}); }, refuses_with("some links are directed"));
}

TEST_F(SeveralInputs, NameTheirTypesInTheirHeaders) {
  const std::vector<std::string> texts = {"drug,gene\n1,7\n", "gene_id,disease\n7,1\n",
                                          "gene_a,gene_b\n7,8\n"};
  const Graph graph = read(texts, {.bipartite = true});
  EXPECT_THAT(strings_of(graph.ids), ElementsAre("drug:1", "gene:7", "disease:1", "gene:8"));
  EXPECT_THAT(graph.type_names, ElementsAre("drug", "gene", "disease"));
  EXPECT_THAT([&] { read(texts); }, refuses_with("the id '1' is in both 'drug' and 'disease'"));
  EXPECT_THAT([&] { read({texts[0], "7 1\n"}, {.bipartite = true}); }, refuses_with("names its two types"));
}

TEST_F(SeveralInputs, MayBeNodeTables) {
  const Inputs nodes = files({"user,bio\n1,hills\n", "item,title,class\n1,boots,x\n"});
  const auto graph = read_graph(files({"user,item\n1,1\n"}), nodes, {.bipartite = true}).graph;
  EXPECT_THAT(strings_of(graph->ids), ElementsAre("user:1", "item:1"));
  EXPECT_EQ(words_of(*graph, 0) + words_of(*graph, 1), "hillsboots");
  EXPECT_THAT(strings_of(read_labels(nodes, {.bipartite = true}).ids), ElementsAre("item:1"));
}

TEST_F(SeveralInputs, OfAChangeTakeTheirTypesFromTheirHeaders) {
  const Graph known = read({"drug,gene\n1,7\n"}, {.bipartite = true});
  const auto ids = [&](const char* text) {
    return strings_of(read_change(known, files({text}), {}).graph->ids);
  };
  EXPECT_THAT(ids("gene,disease\n7,1\n"), ElementsAre("gene:7", "disease:1"));
  EXPECT_THAT(ids("gene_id,drug_id\n7,2\n"), ElementsAre("gene:7", "drug:2"));
  EXPECT_THAT(ids("2 7\n"), ElementsAre("drug:2", "gene:7"));
  EXPECT_THAT(ids("from,to\ngene:7,drug:2\n"), ElementsAre("gene:7", "drug:2"));
  EXPECT_THAT([&] { ids("user,item\n1,7\n"); }, refuses_with("the types so far are drug, gene"));
}

TEST_F(SeveralInputs, InAFolderAreThePartsOfOneTable) {
  count_ = 8;
  files({"from,to\n", "from,to\neve,max\n", "", gzipped("from,to\nmax,zoe\n"), "kim,lou\n"});
  folder_.write("_SUCCESS", "");
  folder_.write(".part-9.csv.crc", "crc");
  const auto read_folder = [&] { return links_of(*read_graph(folder_ / ".").graph); };
  EXPECT_EQ(read_folder(), "eve>max max>zoe kim>lou");
  folder_.write("part-20.csv", "from,to\na,b\nc\n");
  EXPECT_THAT(read_folder, refuses_with("part-20.csv, line 3"));
  folder_.write("part-20.csv", "to,from\na,b\n");
  EXPECT_THAT(read_folder, refuses_with("part-20.csv: its columns are not those of"));
  folder_.write("held-out-links.csv", "from,to\na,b\n");
  EXPECT_THAT(read_folder, refuses_with("name the files to read"));
}

}  // namespace
}  // namespace amble
