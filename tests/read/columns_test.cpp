#include "read/reading.h"

namespace amble {
namespace {

/// Twelve rows of `pattern`, in which {0} is a key, {1} a time stamp, {2} one of four numbers, {3} one of six
/// others and {4} 0 or 1.
std::string table(const std::string& header, const std::string& pattern) {
  std::string text = header.empty() ? "" : header + "\n";
  for (int row = 0; row < 12; ++row) {
    text += fmt::format(fmt::runtime(pattern), 900 + 7 * row, 1'600'000'000 + 61 * row, 10 + row % 4,
                        20 + row / 2, row % 3 % 2) +
            "\n";
  }
  return text;
}

/// The value of the first `columns` option that the refusal of `text` suggests.
std::string advice_for(const std::string& text) {
  try {
    read_text(text);
  } catch (const InputError& error) {
    for (const Message::Part& part : error.message().parts()) {
      const auto* option = std::get_if<Mention>(&part);
      if (option != nullptr && option->option == "columns") return to_text(option->value);
    }
    return error.what();
  }
  return "no refusal";
}

Graph plain_graph() {
  return *read_text(table("source,target", "u{2},i{3}")).graph;
}

TEST(Ends, AreNamedOrAllThatIsLeft) {
  for (const auto& [header, pattern] : std::vector<std::pair<std::string, std::string>>{
           {"timestamp,visitor,item", "{1},u{2},i{3}"},
           {"posted,who,what", "2024-01-0{4} 10:00,u{2},i{3}"},
           {"record_id,who,what,comment", "{0},u{2},i{3},fine"},
           {"id,user,item", "{0},u{2},i{3}"},
           {"user_id,user_name,item_id,title", "u{2},U{2},i{3},I{3}"},
           {"who,lat,lon,what", "u{2},1.{0},2.{0},i{3}"},
           {"gene_a,gene_b,pmid", "u{2},i{3},{0}"},
           {"source,subject,object", "web,u{2},i{3}"},
           {"source_name,source_id,target_id,target_name", "U{2},u{2},i{3},I{3}"},
           {"source,target,species", "u{2},i{3},mouse"},
       }) {
    const std::string text = table(header, pattern);
    EXPECT_EQ(links_of(*read_text(text).graph), links_of(plain_graph())) << header;
  }
  expect_links({{"sender,recipient,subject\neve,max,hi\n", "eve>max"},
                {"id,manager\n1,2\n3,2\n", "1>2 2>3", {.bipartite = false}}});
}

TEST(Ends, AreOtherwiseRefusedWithAdviceThatReadsThem) {
  for (const auto& [header, pattern] : std::vector<std::pair<std::string, std::string>>{
           {"order_id,customer_id,product_id", "{0},u{2},i{3}"},
           {"Invoice No,Who,What", "x{0},u{2},i{3}"},
           {"drug,target,source", "u{2},i{3},list{4}"},
           {"source,drug,target", "list{4},u{2},i{3}"},
           {"start,end,user,item", "{0},{0}1,u{2},i{3}"},
           {"", "{1} u{2} i{3}"},
           {"", "2024-03-0{4},u{2},i{3}"},
       }) {
    const std::string text = table(header, pattern);
    const std::string advice = advice_for(text);
    ASSERT_THAT(advice, testing::StartsWith("source=")) << text;
    const Graph graph = *read_text(text, {.columns = advice}).graph;
    EXPECT_EQ(graph.ids, plain_graph().ids) << text << advice;
  }
}

TEST(Ends, AreNeverATimeAKeyOrAName) {
  expect_errors({
      {table("time,user", "{1},u{2}"), "not two columns"},
      {table("seen,user", "{1},u{2}"), "not clear which columns are the ends"},
      {table("movie_id,title", "{2},T{2}"), "not two columns"},
      {table("ticket,user,amount", "t{0},u{2},{3}"), "'ticket' is different in every row"},
      {table("", "{0} {2} {3}"), "may number the rows"},
      {table("", "{2} {4} {3}"), "source,relation,target"},
      {table("", "u{2} i{3} kind{4}"), "source,target,relation"},
  });
}

TEST(Columns, ThatChangeTheMeaningAreUsed) {
  expect_links({
      {"Var1,Var2,Freq\na,b,2\na,c,0\n", "a>b*2"},
      {"level_0,level_1,0\na,b,0.5\na,c,2\n", "a>b*0.5 a>c*2"},
      {"user,item,0\neve,tea,3\nmax,tea,1\n", "eve>tea*3 tea>max"},
      {"user_id:token\titem_id:token\trating:float\ttimestamp:float\n1\t70\t4\t5\n", "1>70*4"},
      {"source,target,label\n1,2,1\n1,3,0\n", "1>2"},
      {"user,item,weight,label\n1,7,3,True\n1,8,2,False\n", "1>7*3"},
      {"source,target,label\n1,2,knows\n", "1>2:knows"},
      {"source,action,target\n1,buys,2\n", "1>2:buys"},
      {"subject,predicate,object,relation\n1,near,2,RO:1\n", "1>2:near"},
      {"source,target,label\n1,2,a\n1,3,b\n1,4,c\n1,5,d\n", "1>2 1>3 1>4 1>5"},
      {":START_ID(Fan),:END_ID(Band),:TYPE\n1,1,LIKES\n", "fan:1>band:1:LIKES", {.bipartite = true}},
  });
}

TEST(Columns, ThatMayChangeTheMeaningAreRefused) {
  EXPECT_EQ(advice_for(table("from,to,calls", "u{2},i{3},{0}")), "source=from,target=to,weight=calls");
  EXPECT_EQ(advice_for(table("from,to,real", "u{2},i{3},{4}")), "source=from,target=to,label=real");
  EXPECT_EQ(advice_for(table("from,to,bond", "u{2},i{3},b{4}")), "source=from,target=to,relation=bond");
  EXPECT_EQ(advice_for("from,to,weight,sign\n1,2,3,-1\n"), "source=from,target=to,relation=sign");
  const std::string calls = table("from,to,calls", "u{2},i{3},{0}");
  EXPECT_EQ(*read_text(calls, {.columns = "source=from,target=to"}).graph, plain_graph());
}

TEST(Columns, OfYesAndNoAreAskedAboutBesideAnyOthers) {
  for (const char* pattern : {"u{2},i{3},{4},{0}", "u{2},i{3},{4},1", "u{2},i{3},{4},{4}"})
    EXPECT_EQ(advice_for(table("from,to,real,fold", pattern)), "source=from,target=to,label=real") << pattern;
  EXPECT_EQ(advice_for("from,to,real,fold\n1,2,t,5\n1,3,f,6\n"), "source=from,target=to,label=real");
  EXPECT_EQ(advice_for("from,to,vote,fold\n1,2,1,5\n1,3,-1,6\n"), "source=from,target=to,relation=vote");
}

TEST(Ends, MayHaveTheDigitsOfTimeStamps) {
  EXPECT_EQ(advice_for(table("payer,payee,cents", "12125500{2},12125500{3},{0}")),
            "source=payer,target=payee,weight=cents");
  EXPECT_EQ(advice_for(table("patient,npi,visits", "u{2},14000000{3},{0}")),
            "source=patient,target=npi,weight=visits");
  EXPECT_EQ(
      read_text(table("caller,callee,cell,tower", "12125500{2},12125500{3},{0},{0}")).graph->node_count(),
      10);
}

TEST(Ends, OfATreeAreEachNodeAndItsParent) {
  std::string weighted;
  std::string named = "id,name,parent_id\n";
  for (int node = 1; node < 30; ++node) {
    weighted += fmt::format("{} {} {}\n", node, node / 3, 1 + 7 * node % 10);
    named += fmt::format("{0},Part {0},{1}\n", node, node / 3);
  }
  EXPECT_EQ(read_text(weighted).graph->node_count(), 30);
  EXPECT_EQ(read_text(named).graph->ids, read_text(weighted).graph->ids);
}

TEST(Ends, AreNamedAroundARelation) {
  for (const std::string header : {"entity1,rel,entity2", "a.name,type(r),b.name", "one,relation,other"})
    expect_links({{header + "\neve,knows,max\neve,knows,zoe\n", "eve>max:knows eve>zoe:knows"}});
}

TEST(Ends, AreNotLists) {
  for (const char* pattern : {"u{2},a{3}; a{0}; a2{4}", "u{2},\"[{0}, {3}]\"", "u{2},a{4}|a0|a1"}) {
    expect_errors({{table("paper,authors", pattern), "'authors' holds lists"}});
    EXPECT_EQ(advice_for(table("paper,authors", pattern)), "source=paper,target=authors");
  }
  EXPECT_EQ(read_text(table("user,city", "u{2},\"Town {3}, Land\"")).graph->node_count(), 10);
  EXPECT_EQ(read_text(table("source,target", "\"({2}, {3})\",\"({3}, {2})\"")).graph->node_count(), 24);
}

TEST(Ids, WithAPointBeforeAColonAreNoFloats) {
  EXPECT_EQ(read_text("source,target\n10.0.0.1:80,web\nweb,UTC+04:30\n").graph->node_count(), 3);
}

TEST(Ids, ThatAnExportSpoiltAreRefused) {
  const std::string names = table("from,to", "Ann{0},Bob") + "Zoe,";
  expect_errors({{"from,to\n5,7.0\n7,5.0\n", "saved as floats"},
                 {"from,to\n100000,7\n7,1e+05\n", "'100000' and '1e+05'"},
                 {"id,parent_id\n1,NULL\n2,1\n", "'NULL' stands where an id is missing"},
                 {"9\t\\N\n8\t9\n", "where an id is missing"},
                 {"user,item\n1,NA\n2,1\n", "where an id is missing", {.bipartite = true}},
                 {table("from,to", "{0},{2}") + "1,NULL\n2,NA\n", "where an id is missing"},
                 {names + "NA\n", "'NA' stands where an id is missing"}});
  expect_links({{"from,to\n1,1.0\n1,1.1\n", "1>1.0 1>1.1"}, {"from,to\nNA,ZA\n", "NA>ZA"}});
  EXPECT_EQ(read_texts(names + "NA\n", "node\nNA\n").graph->ids[0], "NA");
}

TEST(Ids, OfANodeTableAreTheColumnThatTheLinksUse) {
  const std::string links = "from,to\neve,max\n";
  const std::string nodes = "name,id\neve,1\nmax,2\n";
  EXPECT_THAT([&] { read_texts(links, nodes); }, refuses_with("column 'name' holds the links' ids"));
  EXPECT_EQ(read_texts(links, nodes, {.node_columns = "node=1"}).graph->node_count(), 2);
}

TEST(Ratings, AreToldFromWeightsByTheirScaleAndOrder) {
  std::string stars;
  std::string both_ways;
  std::string rising;
  for (int user = 1; user <= 20; ++user) {
    for (const int step : {3, 8}) {
      const int film = 1 + (user + step) % 20;
      const int rating = 2 + (user + step) % 4;
      stars += fmt::format("{} {} {}\n", user, film, rating);
      both_ways += fmt::format("{0} {1} {2}\n{1} {0} {2}\n", user, film, rating);
      rising += fmt::format("{} {} {}\n", std::min(user, film), std::max(user, film), rating);
    }
  }
  expect_errors({{stars, "look like ratings"}});
  EXPECT_EQ(read_text(both_ways).graph->node_count(), 20);
  EXPECT_EQ(read_text(rising).graph->node_count(), 20);
}

TEST(Columns, AreCheckedBeyondTheFirstRows) {
  std::string rows;
  for (int row = 0; row < 300; ++row) rows += "a,b,1\n";
  expect_errors({{"from,to,layer\n" + rows + "a,c,2\n", "line 302: 'layer' may"},
                 {"from,to,label\n" + rows + "a,c,2\n", "line 302: the label '2' is not 0 or 1"}});
}

TEST(Ratings, WithoutAHeaderKeepUsersApartFromFilms) {
  std::string stars;
  for (int user = 1; user <= 3; ++user) {
    for (int film = 1; film <= 6; ++film)
      stars += fmt::format("{} {} {}\n", user, film, 1 + (user + film) % 5);
  }
  const std::string timed = "1 2 5 880000000\n2 3 4 880000100\n";
  expect_errors({{stars, "bipartite = true"}, {timed, "bipartite = true"}});
  EXPECT_EQ(read_text(stars, {.bipartite = true}).graph->node_count(), 9);
  expect_links({{timed, "1>2*5 2>3*4", {.bipartite = false}}, {"1 2 5\n2 3 4\n", "1>2*5 2>3*4"}});
}

}  // namespace
}  // namespace amble
