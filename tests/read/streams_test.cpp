#include <sys/stat.h>

#include <thread>

#include "graph/limits.h"
#include "read/packing.h"
#include "read/reading.h"

namespace amble {
namespace {

using namespace std::string_literals;

/// Many pieces long, with quoted line breaks and wide characters wherever a cut may fall.
std::string long_table(int rows) {
  std::string text = "source,target,note\r\n";
  for (int row = 0; row < rows; ++row) {
    text += fmt::format("节点{},\"a long, quoted id {}\",\"x,\r\n\"\"y\"\",z\"\r\n", row, row % 977);
  }
  return text;
}

TEST(Streams, DecodesByTheMarkOrTheOption) {
  expect_links({
      {"\xEF\xBB\xBFsource,target\né,b\n", "é>b", {.encoding = "gbk"}},
      {"\xFF\xFE\x31\0\t\0\x2D\x4E\r\0\n\0"s, "1>中"},
      {"\xFE\xFF\0\x31\0\t\x4E\x2D"s, "1>中"},
      {"1,\xD6\xD0\n", "1>中", {.encoding = "gbk"}},
      {"1,\xE9\n", "1>é", {.encoding = "windows-1252"}},
      {"1,\xE9\n", "1>é", {.encoding = "latin_1"}},
      {"1,é\n", "1>é", {.encoding = "utf-8-sig"}},
      {"a\\b,\x8C\x63\n", "a\\b>똠", {.encoding = "cp949"}},
  });
  expect_errors({
      {"1,2\r1,\xE9\r",
       "line 2: this is not UTF-8 text; save it as UTF-8, or name its encoding with encoding"},
      {"1,2\n1,\xE4\xB8", "line 2: this is not UTF-8"},
      {"1\0,\0"s + "2\0"s, "line 1: this is not UTF-8"},
      {"1,2\n", "encoding 'klingon' is not known", {.encoding = "klingon"}},
  });
}

TEST(Streams, UnpacksJoinedFramesAndRefusesAnyCut) {
  for (const auto& pack : {std::function<std::string(std::string)>(gzipped), {zstd_packed}}) {
    const std::string packed = pack("1 2\n2 3\n");
    expect_links({{packed + pack("3 4\n"), "1>2 2>3 3>4"}});
    for (std::size_t size = 4; size < packed.size(); ++size)
      expect_errors({{packed.substr(0, size), "cut short"}});
    std::string damaged = pack("source,target\nshort\n" + long_table(9000));
    damaged[damaged.size() - 3] ^= 1;
    expect_errors({{damaged, "edges.txt: the compressed file is damaged"}});
  }
}

TEST(Streams, AcceptsPaddingAndLongWindows) {
  // A frame with a window of 2 GiB and one raw block.
  const std::string long_window = "\x28\xb5\x2f\xfd\x00\xa8\x21\x00\x00"s + "1 2\n";
  expect_links({
      {gzipped("1 2\n") + std::string(70'000, '\0'), "1>2"},
      {long_window, "1>2"},
      {"\x5e\x2a\x4d\x18\x01\x00\x00\x00x"s + zstd_packed("1 2\n"), "1>2"},
  });
  expect_errors({{gzipped("1 2\n") + "\0\0more"s, "damaged"}});
}

TEST(Streams, ReadsAPipe) {
  const support::Folder folder;
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  const std::jthread writer([&] { folder.write("pipe", gzipped(long_table(5000))); });
  EXPECT_EQ(read_graph(folder / "pipe").graph->arc_count(), 10'000);
}

TEST(Streams, StopsWaitingForASilentPipe) {
  const support::Folder folder;
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  const std::fstream held_open(folder / "pipe");
  EXPECT_THROW(read_graph(folder / "pipe", {}, {.cancelled = [] { return true; }}), Cancelled);
}

TEST(Streams, NumbersNodesAndLinesAlikeOnAnyNumberOfThreads) {
  constexpr int kRows = 30'000;
  GraphBuilder builder;
  for (int row = 0; row < kRows; ++row) {
    builder.add_link(fmt::format("节点{}", row), fmt::format("a long, quoted id {}", row % 977));
  }
  const Graph expected = builder.build();
  const support::Folder folder;
  const std::string text = long_table(kRows);
  const auto good = folder.write("good.csv", text);
  const auto bad = folder.write("bad.csv", text + "a,,\r\nshort\r\n" + text + "short\r\n");
  for (const std::int64_t threads : {1, 2, 5}) {
    EXPECT_TRUE(*read_graph(good, {}, {.threads = threads}).graph == expected);
    EXPECT_THAT([&] { read_graph(bad, {}, {.threads = threads}); },
                refuses_with("line 60002: an id is missing"));
  }
}

TEST(Streams, RefusesWhatCannotBeRead) {
  const support::Folder folder;
  EXPECT_THAT([&] { read_graph(folder / "absent.csv"); }, refuses_with("absent.csv: cannot read it"));
  EXPECT_THAT([&] { read_graph(folder / "."); }, refuses_with("cannot read it"));
  EXPECT_THAT([] { read_text("1 2\n" + std::string(kMaxLineBytes + 100'000, 'x')); },
              refuses_with("line 2: the row is longer than the limit"));
  EXPECT_THROW(read_graph(folder.write("e.txt", "1 2\n"), {}, {.cancelled = [] { return true; }}), Cancelled);
}

}  // namespace
}  // namespace amble
