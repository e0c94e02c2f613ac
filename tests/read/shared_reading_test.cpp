#include <fmt/format.h>

#include "amble/features.h"
#include "amble/summary.h"
#include "io/graph/edge_source.h"
#include "read/packing.h"
#include "read/reading.h"
#include "support/thread_ranks.h"

namespace amble {
namespace {

using support::Folder;

/// Well past the first bytes, which every rank reads to understand the table.
constexpr int kSharedRows = 24'000;

/// In the pattern, {0} and {1} are the numbers of two nodes, {2} is one from 1 to 7, and {3} rises with the
/// row.
std::string rows_like(std::string_view pattern, int first = 0, int end = kSharedRows) {
  std::string text;
  for (int row = first; row < end; ++row)
    text += fmt::format(fmt::runtime(pattern), row / 3, row * 31 % 9973, row % 7 + 1, row / 1000);
  return text;
}

Network read_on(Collective* ranks, const Inputs& edges, const ReadOptions& options = {}) {
  return read_graph(edges, {}, FeatureInputs(), options, {.threads = 1}, ranks);
}

std::string told(const Network& network) {
  return to_text(summarize(*network.graph, network.report));
}

/// The rows that each of three ranks parses of the first input; -1 where it has to leave them to all.
std::vector<std::int64_t> shares_of(const Inputs& edges, const ReadOptions& options) {
  std::vector<std::int64_t> counts(3, -1);
  ThreadRanks::run(counts.size(), [&](Collective& ranks) {
    const Control control;
    EdgeContext context{.options = options, .control = control, .sides = Sides(false)};
    const std::vector<ByteStretch> stretches = stretches_of(edges, options, &ranks, control);
    if (stretches.empty()) return;
    if (const auto share = EdgeSource(edges[0], context).read_share(stretches[0]))
      counts[ranks.rank()] = static_cast<std::int64_t>(share->added.rows);
  });
  return counts;
}

/// Returns shares_of().
std::vector<std::int64_t> expect_as_alone(const Inputs& edges, const ReadOptions& options = {}) {
  const Network alone = read_on(nullptr, edges, options);
  ThreadRanks::run(3, [&](Collective& ranks) {
    const Network shared = read_on(&ranks, edges, options);
    EXPECT_TRUE(*shared.graph == *alone.graph);
    EXPECT_EQ(told(shared), told(alone));
    EXPECT_EQ(shared.report.rows, alone.report.rows);
  });
  return shares_of(edges, options);
}

auto are_even() {
  return testing::Each(testing::AllOf(testing::Gt(kSharedRows / 5), testing::Lt(kSharedRows / 2)));
}

TEST(SharedReading, CutsAPlainFileAndGivesTheNetworkOfOneProcess) {
  const Folder folder;
  const std::vector<Case> cases = {
      {.text = "A title\n\nsource\ttarget\n" + rows_like("{0}\t{1}\n") + "last\tunended"},
      {.text = "\uFEFFsource;target;weight;relation\r\n" + rows_like("宝{0};宝{1};{2},5;r{3}\r\n")},
      {.text = "user,item\n" + rows_like("\"{0}\",\"{1}\"\n"), .options = {.bipartite = true}},
      {.text = "source,target,time\n" + rows_like("n{0},n{1},{3}\n"), .options = {.half_life = "5"}},
      {.text = "source,target\n" + rows_like("n{0},n{1}\n"),
       .options = {.nodes = folder.write("nodes.csv", "node,type\nn7000,a\nalone,b\nn3,b\n")}},
      {.text = rows_like("n{0} n{1}\nlone{1}\n"), .name = "edges.adjlist"}};
  for (const Case& one : cases)
    EXPECT_THAT(expect_as_alone(folder.write(one.name, one.text), one.options), are_even())
        << one.text.substr(0, 50);
  EXPECT_THAT(expect_as_alone(folder.write("small.csv", "source,target\na,b\nb,c\n")),
              testing::ElementsAre(2, 0, 0));
}

TEST(SharedReading, DealsOutFilesThatCannotBeCut) {
  const Folder folder;
  std::filesystem::create_directory(folder / "parts");
  Inputs files;
  for (int part = 0; part < 6; ++part) {
    const std::string text =
        "source,target\n" + rows_like("{0},{1}\n", part * kSharedRows / 6, (part + 1) * kSharedRows / 6);
    files.emplace_back(folder.write(fmt::format("parts/part-{}.gz", part + 1), gzipped(text)));
  }
  EXPECT_THAT(expect_as_alone(files), testing::ElementsAre(kSharedRows / 6, 0, 0));
  folder.write("parts/part-0.gz", "");
  EXPECT_THAT(expect_as_alone(folder / "parts"), are_even());
  // Whatever its name, this one is not compressed.
  folder.write("parts/part-7.gz", rows_like("m{0},{1}\n"));
  EXPECT_THAT(expect_as_alone(folder / "parts"), testing::Each(testing::Gt(0)));
  EXPECT_THAT(expect_as_alone(files[0]), testing::Each(-1));
}

TEST(SharedReading, IsNotMisledByRowsWithinQuotes) {
  const Folder folder;
  const std::string text = "source,target,note\n" + rows_like("{0},{1},\n", 0, 9000) + "a,b,\"" +
                           rows_like("x{0},{1},\n") + "c,d,\"\n";
  EXPECT_THAT(expect_as_alone(folder.write("long.csv", text)), testing::Contains(-1));
  expect_as_alone(folder.write("short.csv", "source,target,note\n" + rows_like("{0},{1},\"x\ny{2},z,\"\n")));
}

TEST(SharedReading, NamesTheLineOfTheFirstErrorOnEveryRank) {
  const Folder folder;
  const std::string sound = rows_like("{0},{1},{2}\n", 0, kSharedRows / 2);
  const Input edges =
      folder.write("edges.csv", "source,target,weight\n" + sound + "a,b,much\n" + sound + "c\n");
  ThreadRanks::run(3, [&](Collective& ranks) {
    EXPECT_THAT([&] { read_on(&ranks, edges); }, refuses_with("line 12002: the weight 'much'"));
  });
}

TEST(SharedReading, NeverMixesFilesThatDiffer) {
  const Folder folder;
  const std::vector<Input> edges = {folder.write("one.csv", "source,target\n" + rows_like("a{0},a{1}\n")),
                                    folder.write("other.csv", "source,target\n" + rows_like("b{0},b{1}\n"))};
  const std::vector<std::string> nodes = {folder.write("a.csv", "node\na1\na2\n"),
                                          folder.write("b.csv", "node\na2\na1\n")};
  ThreadRanks::run(2, [&](Collective& ranks) {
    const auto expect_own = [&](const Input& own, const ReadOptions& options) {
      EXPECT_TRUE(*read_on(&ranks, own, options).graph == *read_on(nullptr, own, options).graph);
    };
    expect_own(edges[ranks.rank()], {});
    expect_own(edges[0], {.nodes = nodes[ranks.rank()]});
    expect_own(edges[0], {.columns = ranks.rank() == 0 ? "source=1,target=2" : "source=2,target=1"});
  });
}

}  // namespace
}  // namespace amble
