// The option half_life.

#include "amble/update.h"
#include "read/reading.h"

namespace amble {
namespace {

constexpr const char* kAged = "a>b*0.25 b>c*0.5 c>d";

std::string chain(const std::string& header, const char* first, const char* second, const char* third) {
  return fmt::format("{}a,b,{}\nb,c,{}\nc,d,{}\n", header, first, second, third);
}

std::string timed(const char* first, const char* second, const char* third) {
  return chain("source,target,time\n", first, second, third);
}

TEST(HalfLife, ReadsEachWayOfWritingTimes) {
  expect_links({
      {timed("2024-01-01", "2024/01/31", "2024-03-01T01:00:00+01:00"), kAged, {.half_life = "30d"}},
      {timed("20240125", "20240201", "20240208"), kAged, {.half_life = "1 Week"}},
      {timed("202401312330", "202402010000", "202402010030"), kAged, {.half_life = "30min"}},
      {timed("1700000000", "1700001800", "1700003600"), kAged, {.half_life = "0.5h"}},
      {timed("1700000000", "1700001800", "1700003600"), kAged, {.half_life = "1800"}},
      {timed("1700000000000", "1700000002000", "1700000004000"), kAged, {.half_life = "2s"}},
      {timed("2020", "2022", "2024"), kAged, {.half_life = "2y"}},
      {timed("-5", "0", "5"), kAged, {.half_life = "5"}},
  });
}

TEST(HalfLife, ScalesWeightsAddsRepeatsAndKeepsOldLinks) {
  expect_links(
      {{"source,target,weight,day\na,b,4,98\nb,a,1,99\nb,c,1024,-5000\nc,d,0,100\n",
        "a>b*1.5 b>c",
        {.half_life = "1"}},
       {"source,target,weight,day\na,b,4,1\nb,c,1,3\n", "a>b", {.min_weight = 2, .half_life = "1"}}});
}

TEST(HalfLife, FindsTheColumnOrIsToldIt) {
  const std::string two = chain("user,item,created,updated\n", "1,9", "2,9", "3,9");
  expect_links({
      {chain("", "1700000000", "1700000001", "1700000002"), kAged, {.header = false, .half_life = "1s"}},
      {chain("", "2,1700000000", "2,1700000001", "2,1700000002"),
       "a>b*0.5 b>c c>d*2",
       {.header = false, .half_life = "1s"}},
      {chain("", "1", "2", "3"), kAged, {.header = false, .columns = "source,target,time", .half_life = "1"}},
      {chain("source,target,step\n", "1", "2", "3"), kAged, {.columns = "time=step", .half_life = "1"}},
      {chain("source,target,step\n", "1", "2", "3"), "a>b b>c c>d", {.columns = "time=step"}},
      {two, kAged, {.bipartite = false, .columns = "user,item,created", .half_life = "1"}},
  });
  expect_errors({{two, "several look like one", {.half_life = "1"}},
                 {"source,target\na,b\n", "none looks like one", {.half_life = "1"}},
                 {"a b c\n", "has no times", {.half_life = "1"}, "edges.adjlist"}});
}

TEST(HalfLife, RefusesWhatHasNoOneMeaning) {
  for (const char* length : {"", "d", "0d", "-1d", "3m", "1d12h", "inf"})
    expect_errors({{timed("1", "2", "3"), "is no length of time", {.half_life = length}}});
  expect_errors({
      {timed("1", "2", "3"), "their unit is not known", {.half_life = "30d"}},
      {timed("2024-01-01", "2024-01-02", "2024-01-03"), "needs a unit for the dates", {.half_life = "30"}},
      {timed("1600000000", "1650000000", "1700000000"),
       "needs a unit for the time stamps",
       {.half_life = "30"}},
      {timed("2024-01-01", "", "2024-01-03"), "link 2 has ''", {.half_life = "30d"}},
  });
}

TEST(HalfLife, CountsFromTheLatestRowOfAllInputsAndNotInAnUpdate) {
  const support::Folder folder;
  const Inputs inputs = {folder.write("old.csv", "source,target,date\na,b,2024-01-01\n"),
                         folder.write("new.csv", "ts,source,target\n1704240000000,c,d\n1704153600000,b,c\n")};
  const auto graph = read_graph(inputs, {.half_life = "1d"}).graph;
  EXPECT_EQ(links_of(*graph), "a>b*0.25 b>c*0.5 c>d");
  EXPECT_THAT([&] { read_change(*graph, inputs, {}, {.half_life = "1d"}); }, refuses_with("keeps no times"));
}

}  // namespace
}  // namespace amble
