#include "read/reading.h"

namespace amble {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(EdgeTable, SplitsEachDialect) {
  expect_links({
      {"eve   max\n  max \t zoe\n\nzoe eve  \n", "eve>max eve>zoe max>zoe"},
      {"eve max\nmax\tzoe\n", "eve>max max>zoe"},
      {"1 2\t3\n2 4\t5\n", "1>2*3 2>4*5"},
      {"source, target\r\neve, max\r\n", "eve>max"},
      {"source;target\reve;max\r;\r", "eve>max"},
      {"sep=;\nsource;target\na,b;c\n", "a,b>c"},
      {"source|target\nSan José|Lima\n", "San José>Lima"},
      {"San José,La Paz\nLa Paz,Lima\n", "San José>La Paz La Paz>Lima"},
      {"sp|P1|A sp|P2|B\nsp|P2|B sp|P3|C\n", "sp|P1|A>sp|P2|B sp|P2|B>sp|P3|C"},
      {"source,target,\neve,max,\nmax,zoe\n", "eve>max max>zoe"},
      {",1,2\n,2,3\n", "1>2 2>3"},
      {"5:6\n", "5>6", {.delimiter = ":"}},
      {"8 9", "8>9"},
      {"8::9::2\n7::9::3\n", "8>9*2 9>7*3"},
      {"Gene::1 Gene::2\nGene::2 Gene::3\n", "Gene::1>Gene::2 Gene::2>Gene::3"},
      {"```csv\neve,max\nmax,zoe\n```\n", "eve>max max>zoe"},
      {"source,target\n\u00A0eve\u00A0,max\n", "eve>max"},
  });
}

TEST(EdgeTable, KeepsIdsAsTyped) {
  expect_links({
      {"source\ttarget\n01\t1\n2.50\t2.5\nNaN\tNone\n98765432109876543210987\t1e3\n",
       "01>1 2.50>2.5 NaN>None 98765432109876543210987>1e3"},
      {"source,target\n\"Lima, PE\" , \"the \"\"big\"\" one\"\n\" a \",5\" disk\n",
       "Lima, PE>the \"big\" one  a >5\" disk"},
      {"source,target\n\"Big\" Sur,x\n", "\"Big\" Sur>x"},
      {"source\ttarget\n\"open\tb\nc\tclose\"\n\"d\"\t\"e\" f\n", "\"open>b c>close\" d>\"e\" f"},
      {"\"La Paz\" Lima\nLima Quito\n", "La Paz>Lima Lima>Quito"},
      {"source\ttarget\n\"a\tb\"\tc\n", "a\tb>c"},
      {"# notes\nbug#1 page#top\npage#top x\n", "bug#1>page#top page#top>x"},
  });
}

TEST(EdgeTable, FindsTheHeader) {
  expect_links({
      {" FROM , To \neve,max\n", "eve>max"},
      {"weight,TargetNodeId,SourceNodeId\n2,eve,max\n", "max>eve*2"},
      {"start_time,end_time,source_user,target_user\n1,2,eve,max\n", "eve>max"},
      {"buyer,shop\n1,70\n2,70\n", "1>70 70>2"},
      {"buyer,shop,2024\n1,70,5\n", "1>70*5", {.columns = "weight=2024"}},
      {"protein1 protein2 combined_score\nP5 P6 700\nP6 P5 100\n", "P5>P6*800"},
      {"Unnamed: 0,buyer,shop\n0,eve,x\n1,max,x\n", "eve>x x>max"},
      {",0,1\n0,eve,max\n1,max,zoe\n", "eve>max max>zoe"},
      {"\"source\" \"target\"\n\"1\" \"eve\" \"max\"\n", "eve>max"},
      {"Calls, by week\nMade on Monday\n,,\nsource,target,weight\neve,max,2\n", "eve>max*2"},
      {"My graph\nsource target\neve max\n", "eve>max"},
      {"Sales\n\nbuyer,shop\n1,70\n", "1>70"},
      {"Sales in May, 2024\nbuyer,shop\n1,70\n", "1>70"},
      {"source,target,Weight (kg)\neve,max,2\n\uFEFFsource,target,Weight (kg)\n", "eve>max*2"},
      {"#source,relation,target\neve,likes,max\n", "eve>max:likes"},
      {"source,target\neve,max\nsource,target\nmax,zoe\n", "eve>max max>zoe"},
      {"customer,product\neve,tea\nmax,jam\n", "eve>tea max>jam"},
      {"Kunde,Ware\nk1,w7\nk2,w7\n", "k1>w7 w7>k2"},
      {"wizard_id,spell\neve,fly\nmax,fly\n", "eve>fly fly>max"},
      {"user_a,item_x\nuser_b,item_y\n", "user_a>item_x user_b>item_y"},
      {"from\tto\tweight\n4\teve\tmax\t2\n9\tmax\tzoe\t3\n", "eve>max*2 max>zoe*3"},
      {"\"Wer\" \"Wen\"\n\"1\" 5 6\n\"2\" 7 6\n", "5>6 6>7"},
      {"node1 node2\nnode3 node4\n", "node1>node2 node3>node4"},
      {"eve,max\nzoe,eve\n", "eve>max eve>zoe"},
      {"eve,max\nzoe,kim\n", "eve>max zoe>kim", {.header = false}},
      {"eve,max\nzoe,kim\n", "zoe>kim", {.header = true}},
      {"writer,book\neve,b1\n", "eve>b1", {.columns = "writer,book"}},
  });
  expect_errors({
      {"poet,verse\neve,ode\nmax,ode\n",
       "line 1: 'poet,verse' may be a header or data; say which with header = true"},
      {"0,1\neve,max\nmax,zoe\n", "header = true"},
      {"id,boss,floor\n1,2,x\n2,2,y\n", "columns = ", {.header = true}},
      {"source,target,weight,weight\n1,2,3,4\n", "two columns are called 'weight'"},
  });
}

TEST(EdgeTable, BelievesAFirstRowWhoseIdsRecurFarBelow) {
  std::string text = "eve,max\n";
  for (int row = 0; row < 1000; ++row) text += "zoe,kim\n";
  EXPECT_EQ(links_of(*read_text(text + "kim,eve\n").graph), "eve>max eve>kim zoe>kim*1000");
}

TEST(EdgeTable, TellsCommentsFromData) {
  expect_links({
      {"source,target\n#art,#music\n", "#art>#music"},
      {"% made by hand\n1 2\n# the second part\n2 3\n#more links\n3 4\n", "1>2 2>3 3>4"},
      {"1 2\n#2 3\n", "1>2", {.comments = true}},
      {"#1 2\n#2 2\n", "#1>2 2>#2", {.comments = false}},
  });
  expect_errors({
      {"1 2\n#2 3\n", "line 2: '#2 3' may be a comment or data"},
      {"#art,music\nmusic,film\nfilm,art\n", "line 1: '#art,music' may be a comment"},
      {"source,target\n1,2\n# note\n", "give comments = true"},
  });
}

TEST(EdgeTable, ReadsWeights) {
  expect_links({
      {"source;target;weight\na;b;0,25\na;c;1.250,5\n;;\n", "a>b*0.25 a>c*1250.5"},
      {"source;target;weight\na;b;1,250\n", "a>b*1.25"},
      {"source,target,weight\na,b,\"1,250\"\na,c,2.5\na,d,+1e2\n", "a>b*1250 a>c*2.5 a>d*100"},
      {"source\ttarget\tweight\na\tb\t1,250\n", "a>b*1250", {.decimal = "point"}},
      {"a b 0,5\nb c 1,5\n", "a>b*0.5 b>c*1.5"},
      {"4 5 {'kind': 'x', 'weight': 2}\n4 6 {'weight': np.float64(0.5), 'n': 7}\n", "4>5*2 4>6*0.5"},
      {"4 5 {}\n", "4>5"},
      {"4 5\n5 4\n4 6\n", "4>5*2 4>6"},
      {"source target weight\n4 5 0\n4 6 1\n", "4>6"},
      {"source,target,year\n4,5,3\n", "4>5"},
      {"4 5 -1\n4 6 2\n4 7 3\n", "4>7*3", {.min_weight = 2.5}},
  });
  expect_errors({
      {"4 5 2\n4 6 -2\n", "line 2: the weight -2 is negative"},
      {"source,target,weight\na,b,1\nb,c,NaN\n", "line 3: the weight is nan"},
      {"source,target,weight\na,b,\n", "line 2: the weight is missing"},
      {"4 5 2\n4 6 high\n", "line 2: the weight 'high' is not a number"},
      {"source\ttarget\tweight\na\tb\t1,250\n", "decimal = "},
      {"source;target;weight\na;b;0,5\na;c;0.5\n", "line 3: the weight '0.5' has another decimal mark"},
      {"4 5 0\n5 4 1\n", "looks like codes"},
      {"4 5 1700000000\n5 6 1700000060\n", "looks like time stamps"},
      {"4 5\n", "min_weight needs", {.min_weight = 1}},
      {"source target weight\n4 5 0\n", "no edges"},
  });
}

TEST(EdgeTable, TakesTheColumnsThatAreNamed) {
  expect_links({
      {"4 5 0\n5 4 1\n", "4>5:0", {.columns = "source,target,relation"}},
      {"4 5 0\n", "4>5", {.columns = "source,target"}},
      {"9 4 5 2\n", "5>4*2", {.columns = "-,target,source,weight"}},
      {"a,b,c,d\n1,2,3,4\n", "3>1*4", {.columns = "c,a,d"}},
      {"source,target,calls,weight\n1,2,3,4\n", "1>2*3", {.columns = "weight=Calls"}},
      {"1 2 3 4\n", "1>2*4", {.columns = "weight=4"}},
  });
  expect_errors({
      {"eve\tlikes\tmax\nmax\tlikes\tzoe\n", "source,relation,target"},
      {"source,target\n1,2\n", "there is no column 'calls'", {.columns = "weight=calls"}},
      {"day,buyer,shop\n1,2,3\n", "there is no column 'byer'", {.columns = "byer,shop"}},
      {"1 2\n", "lists 3 columns and the table has 2", {.columns = "source,target,weight"}},
      {"1 2\n", "has 'source' twice", {.columns = "source,source"}},
  });
}

TEST(EdgeTable, KeepsUsersApartFromItems) {
  const std::string ratings = "User,Item\n7,7\n7,8\n";
  expect_errors({{ratings, "give bipartite = true if these are two nodes, or bipartite = false"}});
  expect_links({
      {ratings, "user:7>item:7:user-item user:7>item:8:user-item", {.bipartite = true}},
      {ratings, "7>7 7>8", {.bipartite = false}},
      {"gene_a,gene_b\n7,8\n8,9\n", "7>8 8>9"},
      {"7 7\n", "source:7>target:7:source-target", {.bipartite = true}},
  });
}

TEST(EdgeTable, NamesTheLineOfABadRow) {
  expect_errors({
      {"source,target\neve,max\nmax\n", "edges.txt, line 3: 'max' has 1 cell where the table has 2"},
      {"source,target\neve,max,0,5\n", "line 2: 'eve,max,0,5' has 4 cells"},
      {"source,target\neve,\n", "line 2: an id is missing"},
      {"source,target\na,b\n\"eve,max\nzoe,kim\n", "line 3: a quote opens a cell and none closes it"},
      {"source,target\n\"eve,max\n", "line 2: a quote opens"},
      {"source,target,note\na,b,\"two\nlines\"\nc\n", "line 4"},
      {"1 2\n2 3 4\n4 1\n", "line 2: '2 3 4' has 3 cells"},
      {"source,target\n\x1b[2J\n", "'\\x1b[2J'"},
      {"source,target\n", "no edges"},
      {"", "no edges"},
  });
}

TEST(EdgeTable, ReportsGuessesAndUnusedColumns) {
  const ReadReport report = read_text("Sales\nbuyer,shop,rating,day\neve,x,2,Mon\n").report;
  EXPECT_THAT(report.unused_columns, ElementsAre("day"));
  EXPECT_THAT(report.guesses, ElementsAre(HasSubstr("are a title"), "links run from 'buyer' to 'shop'"));
  EXPECT_THAT(read_text("1 2 3\n").report.guesses, Contains("column 3 holds the weights"));
}

TEST(EdgeRows, KeepsEveryRowAndAnExtraColumn) {
  const support::Folder folder;
  const auto file =
      folder.write("e.csv", "user,item,count,type,day\n1,1,0,saw,Mon\n1,2,3,,Tue\n1,1,2,saw,\n");
  const EdgeRows rows = read_edge_rows(file, {.bipartite = true}, "Day");
  EXPECT_THAT(strings_of(rows.ids), ElementsAre("user:1", "item:1", "item:2"));
  EXPECT_THAT(rows.sources, ElementsAre(0, 0, 0));
  EXPECT_THAT(rows.targets, ElementsAre(1, 2, 1));
  EXPECT_THAT(rows.weights, ElementsAre(0, 3, 2));
  EXPECT_THAT(rows.relation_names, ElementsAre("saw", ""));
  EXPECT_THAT(rows.relations, ElementsAre(0, 1, 0));
  EXPECT_THAT(strings_of(rows.extra), ElementsAre("Mon", "Tue", ""));
}

Column column_of(std::string name, const std::vector<Cell>& values) {
  return {std::move(name), [values](std::uint64_t first_row, std::span<Cell> cells) {
            std::ranges::copy(std::span(values).subspan(first_row, cells.size()), cells.begin());
          }};
}

TEST(MemoryTable, FollowsTheRulesOfFiles) {
  Table table{
      .rows = 2,
      .columns = {column_of("Rating", {0.5, "2"}), column_of("user", {7, 8}), column_of("item", {7.0, "x"})}};
  EXPECT_THAT([&] { read_graph(table); }, refuses_with("bipartite = true"));
  EXPECT_EQ(*read_graph(table, {.bipartite = true}).graph,
            *read_text("user,item,rating\n7,7,0.5\n8,x,2\n", {.bipartite = true}).graph);
  table.columns[2] = column_of("item", {"x", std::nan("")});
  EXPECT_THAT([&] { read_graph(table); }, refuses_with("the edge table, row 1: an id is missing"));
}

}  // namespace
}  // namespace amble
