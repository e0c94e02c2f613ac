#include "read/reading.h"

namespace amble {
namespace {

using testing::ElementsAre;

Labels labels_in(std::string_view text, const ReadOptions& options = {}) {
  return read_labels(support::Folder().write("nodes.txt", text), options);
}

TEST(NodeTable, ComesFirstAndKeepsEveryNode) {
  const auto [graph, report] =
      read_texts("1 2\n2 3\n", "ID;Title;Abstract;age\n4;Big;red fox;5\n2;;;\n1;x\n");
  EXPECT_THAT(strings_of(graph->ids), ElementsAre("4", "2", "1", "3"));
  EXPECT_EQ(words_of(*graph, 0), "big red fox");
  EXPECT_EQ(report.missing_nodes, 1);
  EXPECT_THAT(report.unused_columns, ElementsAre("age"));
}

TEST(NodeTable, LabelsChangeNothing) {
  const std::string edges = "source\ttarget\nLa Paz\tLima, PE\n";
  EXPECT_EQ(*read_texts(edges, "label\tnode\n\"x\tLima, PE\ny,z\tSan José\n").graph,
            *read_texts(edges, "node\nLima, PE\nSan José\n").graph);
}

TEST(NodeTable, KeepsQuotesAndLineBreaksInText) {
  const auto graph =
      read_texts("1 2\n", "node\ttext\n1\t\"Hi, she said\n2\tten 5\"\n3\t\"two\nlines\"\n").graph;
  EXPECT_EQ(words_of(*graph, 0), "hi she said");
  EXPECT_EQ(words_of(*graph, 1), "ten 5");
  EXPECT_EQ(words_of(*graph, 2), "two lines");
}

TEST(NodeTable, FindsEachRowsSideOfABipartiteGraph) {
  const auto ids = [](std::string_view nodes) {
    return strings_of(read_texts("user,item\n1,1\n", nodes, {.bipartite = true}).graph->ids);
  };
  EXPECT_THAT(ids("node,type\n1,Item\n2,user\n"), ElementsAre("item:1", "user:2", "user:1"));
  EXPECT_THAT(ids("node\nitem:1\n"), ElementsAre("item:1", "user:1"));
  EXPECT_THAT(ids("item_id,title\n1,Jaws\n"), ElementsAre("item:1", "user:1"));
  EXPECT_THAT([&] { ids("node\n1\n"); }, refuses_with("line 2: nothing says whether '1' is a 'user'"));
  EXPECT_THAT(strings_of(labels_in("node,type,label\n1,item,x\n", {.bipartite = true}).ids),
              ElementsAre("item:1"));
}

TEST(NodeTable, RefusesWhatIsAmbiguous) {
  const auto with = [](const char* nodes) { return [nodes] { read_texts("eve max\nmax zoe\n", nodes); }; };
  EXPECT_THAT(with("wizard,house\neve,red\n"), refuses_with("node_header = true or node_header = false"));
  EXPECT_NO_THROW(with("max,blue\neve,red\n")());
  EXPECT_THAT(with("eve,user,red\nmax,user,red\n"), refuses_with("node_columns"));
  EXPECT_THAT(with("node,type\neve,user\neve,item\n"), refuses_with("nodes.txt, line 3: the node 'eve' has"));
  EXPECT_THAT(with("node,label\neve,a\nEnd of list\n"), refuses_with("line 3"));
}

TEST(NodeTable, IsNotMistakenForLinksNorLinksForIt) {
  const std::string nodes = "node,type,label,text\neve,user,red,hi\nmax,user,blue,ho\n";
  const std::string links = "source,target\n1,2\n";
  expect_errors({{nodes, "give a node table as nodes"}, {"node,d0,d1\neve,0.5,1\nmax,2,1\n", "of vectors"}});
  EXPECT_EQ(read_text("node,label\neve,red\n", {.header = true, .columns = "node,label"}).graph->node_count(),
            2);
  EXPECT_THAT([&] { read_texts(links, links); }, refuses_with("look like those of links"));
  EXPECT_EQ(read_texts(links, links, {.node_columns = "node=target"}).graph->ids[0], "2");
}

TEST(NodeTable, MustSpellIdsAsTheLinksDo) {
  EXPECT_THAT([] { read_texts("1 2\n", "node,text\n2.0,red\n1.0,blue\n"); },
              refuses_with("has '2.0' where the links have '2'"));
  EXPECT_THAT([] { read_texts("from,to\neve,max\n", "node\nEve\nMax\n"); }, refuses_with("spell them alike"));
  EXPECT_EQ(read_texts("1 2\n", "node\n3\n4\n").graph->node_count(), 4);
}

TEST(NodeTable, ReadsLinqsContent) {
  const std::string content = "p7\t0\t1\t0\t1\tAI\n12\t1\t0\t0\t0\tDB\n";
  const auto graph = read_texts("12 p7\n", content).graph;
  EXPECT_EQ(words_of(*graph, 0), "w1 w3");
  EXPECT_EQ(words_of(*graph, 1), "w0");
  EXPECT_THAT(labels_in(content).names, ElementsAre("AI", "DB"));
}

TEST(NodeTable, FindsItsColumnsUnderOtherNames) {
  for (const char* nodes :
       {"id,kind,http://x.example/a,text\neve,user,1,hi\n", "name:ID,:LABEL,bio:string\neve,user,hi\n",
        ",type,text\neve,user,hi\n", "\"type\" \"text\"\n\"eve\" \"user\" \"hi\"\n"}) {
    const auto graph = read_texts("from,to\neve,max\n", nodes).graph;
    EXPECT_THAT(strings_of(graph->ids), ElementsAre("eve", "max")) << nodes;
    EXPECT_THAT(graph->type_names, ElementsAre("user", "untyped")) << nodes;
    EXPECT_EQ(words_of(*graph, 0), "hi") << nodes;
  }
}

TEST(NodeTable, TakesComposedAndDecomposedNamesForOne) {
  const std::string nodes = "node,type,label\n1,caf\u00E9,\u00E9\n2,cafe\u0301,e\u0301\n1,cafe\u0301,\n";
  const auto graph = read_texts("source,target,relation\n1,2,\u00E0\n2,3,a\u0300\n", nodes).graph;
  EXPECT_THAT(graph->type_names, ElementsAre("caf\u00E9", "untyped"));
  EXPECT_EQ(links_of(*graph), "1>2:\u00E0 2>3:\u00E0");
  EXPECT_THAT(labels_in(nodes).names, ElementsAre("\u00E9"));
}

TEST(Labels, ThatAreAllDifferentAreNames) {
  EXPECT_THAT(labels_in("Id,Label,modularity_class\n1,Lima,0\n2,Oslo,1\n3,Rome,1\n").names,
              ElementsAre("0", "1"));
  const std::string names = "Id,Label\n1,Lima\n2,Oslo\n3,Rome\n4,Riga\n";
  EXPECT_THAT([&] { labels_in(names); }, refuses_with("they are names"));
  EXPECT_EQ(labels_in(names, {.node_columns = "label=Label"}).names.size(), 4);
}

TEST(Labels, MayBeSeveralOrNone) {
  const Labels labels = labels_in("node,Class\na,\"x, y\"\nb,\nc,y\nc,z\nc,y\n");
  EXPECT_THAT(strings_of(labels.ids), ElementsAre("a", "c"));
  EXPECT_THAT(labels.names, ElementsAre("x", "y", "z"));
  EXPECT_THAT(labels.of_node, ElementsAre(ElementsAre(0, 1), ElementsAre(1, 2)));
}

TEST(Labels, AreTheOnlyOtherColumnOrTheOneNamed) {
  EXPECT_THAT(labels_in("5\t1\n6\t0\n").names, ElementsAre("1", "0"));
  EXPECT_THAT(labels_in("node,club\n5,red\n").names, ElementsAre("red"));
  const std::string two = "node,club,town\n5,red,Lima\n";
  EXPECT_THAT([&] { labels_in(two); }, refuses_with("label=NAME"));
  EXPECT_THAT(labels_in(two, {.node_columns = "label=town"}).names, ElementsAre("Lima"));
}

}  // namespace
}  // namespace amble
