#include "read/reading.h"

namespace amble {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

TEST(Formats, ReadsTheFieldsEdgeLists) {
  const std::string snap = "# Directed graph: votes\r\n# FromNodeId\tToNodeId\r\n8\t9\r\n9\t8\r\n";
  expect_links({
      {snap, "8>9 9>8"},
      {snap, "8>9*2", {.directed = false}},
      {"% asym posweighted\n% 2 2 2\n1 2  0.5 99\n2 1  3 99\n", "1>2*0.5 2>1*3"},
      {"% bip unweighted\n1 1\n", "source:1>target:1:source-target"},
      {"Source,Target,Type,Id,Label,Weight\n1,2,Directed,0,,2\n2,1,Directed,1,,1\n", "1>2*2 2>1"},
      {"cited\tciting\n", "citing>cited", {.directed = true}, "papers.cites"},
      {"# by hand\n1 2 3\n2 4\n5\n", "1>2 1>3 2>4", {}, "graph.adjlist"},
      {"La Paz,Lima,Quito\n", "La Paz>Lima La Paz>Quito", {.format = "adjlist"}},
  });
  EXPECT_EQ(read_text("1 2\n5\n", {.format = "adjlist"}).graph->node_count(), 3);
}

TEST(Formats, ReadsLinesOfSeveralLinks) {
  expect_links({
      {"1 1 2\n2\n3 2\n",
       "source:1>target:1:source-target source:1>target:2:source-target target:2>source:3:target-source",
       {.bipartite = true, .format = "adjlist"}},
      {"a binds b c\nd\nb blocks c\n", "a>b:binds a>c:binds b>c:blocks", {}, "net.sif"},
      {"La Paz\tis near\tEl Alto\n", "La Paz>El Alto:is near", {.format = "sif"}},
      {"from\tto\na\tb\n", "a>b", {}, "table.sif"},
      {"# dump\n<x:a> <x:p> _:b.\n_:b\t<x:p>  <x:c> <x:graph> .\n<x:c> <x:n> \"a \\\" <x:d> .\"^^<x:t> .\n",
       "<x:a>>_:b:<x:p> _:b><x:c>:<x:p>"},
  });
  EXPECT_THAT(strings_of(read_text("a binds b\nd\n", {.format = "sif"}).graph->ids),
              ElementsAre("a", "b", "d"));
  expect_errors({
      {"a binds b\nb c\n", "line 2: 'b c' is not a node, a relation and its targets", {.format = "sif"}},
      {"<x:a> <x:p> <x:b> .\n<x:a> <x:p> <x:\n", "line 2"},
      {"<x:a> <x:p> <x:b> .\n<x:a> <x:p> \"cut\n", "line 2"},
  });
}

TEST(Formats, AdvisesOnlyAFormatThatFits) {
  expect_errors({{"1 2 3 4\n2 3\n4 1 5\n", "adjlist"}, {"a pp b c\nb pp c\nd pd a b c\n", "sif"}});
  for (const char* text : {"1 2 3\n2 3\n4 1 2\n", "a b 0.5\nb c\nc d 2 x\nd e 1\n"})
    EXPECT_THAT([&] { read_text(text); },
                testing::AllOf(refuses_with("edges.txt"), testing::Not(refuses_with("adjlist"))));
}

TEST(Formats, ReadsDenseMatrices) {
  expect_links({
      {",x,y,z\nx,0,2,0\ny,2,0,1\nz,0,1,0\n", "x>y*2 y>z"},
      {"name,x,y,z\nz,1,0,0\nx,0,3,\ny,NA,0,0\n", "x>y*3 z>x"},
      {"x y z\nx 0 1 1\ny 0 0 1\nz 0 0 0\n", "x>y x>z y>z"},
      {"x,y,z\n0,1,0\n1,0,1\n0,1,0\n", "x>y y>z"},
      {"0 1 0 0\n1 0 .5 0\n0 .5 0 0\n0 0 0 0\n", "0>1 1>2*0.5"},
      {",0,1,2\n0,0,1,0\n1,1,0,1\n2,0,1,0\n", "0>1 1>2"},
      {",x,y\nx,0,1\ny,1,0\n", "x>y y>x", {.directed = true}},
      {",tea,jam,ham\neve,1,0,1\nmax,0,1,0\n", "tea>eve jam>max ham>eve"},
      {"user,1,2,3,4,5\n1,4,,,,\n2,,,,,2\n",
       "column:1>user:1*4:column-user column:5>user:2*2:column-user",
       {.bipartite = true}},
      {"1 2\n3 0\n", "0>0 0>1*2 1>0*3", {.format = "matrix"}},
  });
  expect_errors({
      {"user,1,2,3,4,5\n1,4,,,,\n7,,,,,2\n", "bipartite = true"},
      {",x,y\nx,0,-1\ny,1,0\n", "line 2: the weight -1 is negative"},
  });
}

TEST(Formats, AsksWhetherASquareOfNumbersHasTwoSides) {
  const std::string ratings = "user,1,2,3,4\n1,,4,,5\n2,3,,,1\n3,,2,,\n4,5,,1,\n";
  expect_errors({{ratings, "bipartite = true"},
                 {",1,2,3,4\n1,2,4,,5\n2,3,,,1\n3,,2,4,\n4,5,,1,\n", "bipartite = true"}});
  EXPECT_EQ(read_text(ratings, {.bipartite = true}).graph->node_count(), 8);
  EXPECT_EQ(read_text(ratings, {.bipartite = false}).graph->node_count(), 4);
  expect_links({{"from,1,2,3,4\n1,0,4,0,0\n2,0,0,0,1\n3,0,2,0,0\n4,0,0,0,0\n", "1>2*4 2>4 3>2*2"}});
}

TEST(Formats, LeavesOutTheMarginsOfAMatrix) {
  const std::string square = "x>y*2 y>z";
  expect_links({
      {"from,x,y,z,Total\nx,0,2,0,2\ny,2,0,1,3\nz,0,1,0,1\nTotal,2,3,1,6\n", square},
      {"from,x,y,z\nx,0,2,0\ny,2,0,1\nz,0,1,0\nGrand Total,2,3,1\n", square},
      {"from,x,y,z,All\nx,,2,,2\ny,2,,1,1.5\nz,,1,,1\nAll,2,1.5,1,1.5\n", square},
      {",x,y,Total\nx,0,2,0\ny,2,0,1\nTotal,0,1,0\n", "x>y*2 y>Total"},
  });
  const std::string sums = "who,p,q,r,Yht\nk,1,2,0,3\nl,1,0,3,4\nm,0,2,2,4\nn,1,1,1,3\nYht,3,5,6,14\n";
  EXPECT_EQ(read_text(sums).graph->node_count(), 7);
  EXPECT_EQ(read_text(sums, {.bipartite = true}).graph->node_count(), 7);
}

TEST(Formats, ReadsAMatrixUnderPandasColumnNumbers) {
  const std::string text = "0,1,2,3\n0,2,0,0\n2,0,1,0\n0,1,0,3\n0,0,3,0\n";
  expect_links({{text, "0>1*2 1>2 2>3*3"}, {text, "0>1*2 1>2 2>3*3", {.format = "matrix"}}});
}

TEST(Formats, ReadsALineOfCounts) {
  const std::string rows = "0 1\n0 2\n0 3\n1 2\n1 3\n";
  for (const char* counts : {"5\n", "4\n", "4 5\n", "4 4 5\n"})
    EXPECT_EQ(*read_text(counts + rows).graph, *read_text(rows).graph) << counts;
  expect_links({{"5 4\n1 2\n2 3\n3 4\n4 5\n", "1>2 2>3 3>4 4>5", {.header = true}}});
  expect_errors({{"9\n" + rows, "nor a count of its 5 rows"},
                 {"5 4\n1 2\n2 3\n3 4\n4 5\n", "may be a header or data"}});
}

TEST(Formats, ReadsGraphmlAsToolsWriteIt) {
  const std::string edges = R"(<edge source="n0" target="n1"><data key="a">3</data></edge>
      <edge source="n1" target="n2"><data key="b">0.5</data></edge></graph></graphml>)";
  const std::string named =
      R"(<graphml><key id="a" for="edge" attr.name="weight"/><key id="b" for="edge" attr.name="weight"/>
      <key id="v" for="node" attr.name="name"/><graph><node id="n0"><data key="v">eve</data></node>
      <node id="n1"><data key="v">max</data></node><node id="n2"><data key="v">zoe</data></node>)" +
      edges;
  expect_links({
      {named, "n0>n1*3 n1>n2*0.5"},
      {named, "eve>max*3 max>zoe*0.5", {.node_columns = "node=name"}},
      {"<?xml version='1.0' encoding='ISO-8859-1'?><graphml><graph><edge source='\xE9' "
       "target='b'/></graph></graphml>",
       "é>b"},
  });
  const auto neo4j = read_text(R"(<graphml><graph edgedefault="directed">
      <node id="n0" labels=":Person"><data key="labels">:Person</data><data key="title">Dr</data></node>
      <node id="n1" labels=":Film"/><edge source="n0" target="n1" label="SAW"><data key="label">SAW</data></edge>
      </graph></graphml>)")
                         .graph;
  EXPECT_EQ(arcs_of(*neo4j), "n0>n1:SAW");
  EXPECT_THAT(neo4j->type_names, ElementsAre("Person", "Film"));
  EXPECT_EQ(words_of(*neo4j, 0), "dr");
}

TEST(Formats, ReadsMatrixMarket) {
  const std::string banner = "%%MatrixMarket matrix coordinate ";
  expect_links({
      {banner + "pattern symmetric\n% note\n3 3 2\n2 1\n3 3\n", "1>2 3>3"},
      {banner + "real general\n2 2 2\n2 1 .5\n1 2 3\n", "1>2*3 2>1*0.5"},
      {banner + "pattern general\n1 2 1\n1 1\n", "row:1>column:1:row-column"},
  });
  EXPECT_THAT(strings_of(read_text(banner + "pattern general\n3 3 1\n3 1\n").graph->ids),
              ElementsAre("1", "2", "3"));
  expect_errors({
      {banner + "pattern general\n3 3 2\n3 1\n", "it has 1 entries and says that it has 2"},
      {banner + "pattern general\n3 3 1\n4 1\n", "line 3: '4' is no index from 1 to 3"},
      {banner + "pattern general\n9000000000 9000000000 1\n1 1\n", "limit"},
      {banner + "complex general\n1 1 1\n1 1 1 1\n", "complex"},
      {"%%MatrixMarket matrix array real general\n1 1\n1\n", "only sparse"},
  });
}

std::string graphml(std::string_view graph) {
  return R"(<?xml version="1.0"?><graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="w" for="edge" attr.name="Weight"><default>2</default></key>
<key id="t" for="node" attr.name="text"/><key id="c" for="node" attr.name="club"/>
)" + std::string(graph) +
         "</graphml>";
}

TEST(Formats, ReadsGraphmlWithItsAttributes) {
  const support::Folder folder;
  const auto file = folder.write("network.xml", graphml(R"(<graph edgedefault="directed">
      <edge source="b" target="a&amp;"><data key="w"> 0.5 </data></edge><edge source="a&amp;" target="b"/>
      <node id="a&amp;"><data key="t"><![CDATA[Red fox]]></data><graph><node id="inner"/></graph></node>
      <node id="b"><data key="c">x</data></node></graph>)"));
  const auto [graph, report] = read_graph(file);
  EXPECT_THAT(strings_of(graph->ids), ElementsAre("a&", "inner", "b"));
  EXPECT_EQ(arcs_of(*graph), "a&>b*2 b>a&*0.5");
  EXPECT_EQ(words_of(*graph, 0), "red fox");
  EXPECT_THAT(report.unused_columns, ElementsAre("club"));
  EXPECT_THAT(strings_of(read_labels(file).ids), ElementsAre("b"));
}

TEST(Formats, RefusesBadGraphml) {
  const std::string edge = R"(<edge source="a" target="b"/>)";
  expect_errors({
      {graphml("<graph>\n<edge source=\"a\"/></graph>"), "line 5: an id is missing"},
      {graphml("<graph>" + edge), "cut or damaged"},
      {graphml("<graph>" + edge + "</graph><graph/>"), "a second graph"},
      {graphml("<graph><hyperedge/></graph>"), "hyperedges"},
      {graphml("<graph>" + edge + R"(<edge source="a" target="c" directed="true"/></graph>)"),
       "directed = false"},
      {graphml("<graph/>"), "no edges"},
  });
}

TEST(Formats, SaysHowToConvertTheOthers) {
  expect_errors({
      {"Creator \"me\"\ngraph\n[\n  node\n  [\n", "networkx.read_gml"},
      {"*Vertices 2\n1 \"a\"\n", "read_pajek"},
      {"<?xml version=\"1.0\"?>\n<gexf>", "read_gexf"},
      {"digraph G {\n a -> b\n}\n", "read_dot"},
      {"{\"nodes\": [1, 2]}", "JSON"},
      {"<!DOCTYPE html>\n<html>", "web page"},
      {"PK\x03\x04...", "save the sheet as CSV"},
      {std::string(257, '\0') + "ustar\0"s, "tar -xf"},
      {"PAR1\x15\x04", "Python package"},
  });
}

}  // namespace
}  // namespace amble
