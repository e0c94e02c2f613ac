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
       "--no-directed"},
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
