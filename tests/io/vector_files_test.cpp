#include <fmt/format.h>

#include <array>
#include <cmath>

#include "amble/files.h"
#include "amble/graph_builder.h"
#include "io/stream/bytes.h"
#include "io/support.h"

namespace amble {
namespace {

using support::Folder;
using support::model_of;
using support::refuses_with;
using support::Vectors;
using support::vectors_of;
using testing::ElementsAre;
using testing::HasSubstr;

const Vectors kTwo = {{"007", {0.5, -1, 0.1F}}, {"bo", {2, 1e-7F, 0}}};

Vectors loaded(const std::string& name, std::string_view content, const Control& control = {}) {
  return vectors_of(load(Folder().write(name, content), control));
}

std::string binary_row(std::size_t index) {
  return fmt::format("{} {}", kTwo[index].first, bytes_of(kTwo[index].second));
}

std::string npy(std::string_view dtype, std::string_view order, std::string_view shape,
                std::string_view data) {
  const std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}\n", dtype, order, shape);
  return fmt::format("\x93NUMPY\x01{0}{1}{0}{2}{3}", '\0', static_cast<char>(header.size()), header, data);
}

TEST(SaveVectors, WritesWhatOtherToolsRead) {
  const Folder folder;
  for (const std::string name : {"v.emb", "v.bin", "v.tsv", "v.npy"}) save(model_of(kTwo), folder / name);
  save(model_of({{"a, \"b\"", {1}}}), folder / "v.csv");
  EXPECT_EQ(folder.read("v.emb"), "2 3\n007 0.5 -1 0.1\nbo 2 1e-07 0\n");
  EXPECT_EQ(folder.read("v.bin"), fmt::format("2 3\n{}\n{}\n", binary_row(0), binary_row(1)));
  EXPECT_EQ(folder.read("v.tsv"), "node\td0\td1\td2\n007\t0.5\t-1\t0.1\nbo\t2\t1e-07\t0\n");
  EXPECT_EQ(folder.read("v.csv"), "node,d0\n\"a, \"\"b\"\"\",1\n");
  EXPECT_EQ(folder.read("v.ids.txt"), "007\nbo\n");
  EXPECT_EQ(folder.read("v.npy").substr(128), bytes_of(model_of(kTwo).vectors.values()));
}

TEST(SaveVectors, RefusesBlanksInWord2VecAndValuesThatAreNotFinite) {
  const Folder folder;
  EXPECT_THAT([&] { save(model_of({{"New York", {1}}}), folder / "v.emb"); }, refuses_with("Write .csv"));
  for (const std::string name : {"v.amble", "v.emb", "v.npy"}) {
    EXPECT_THAT(
        [&] {
          save(model_of({{"a", {1}}, {"b", {INFINITY}}}), folder / name);
        },
        testing::ThrowsMessage<Error>(HasSubstr("'b' holds a value that is not finite")));
  }
  EXPECT_THAT(folder.names(), testing::IsEmpty());
}

TEST(SaveVectors, PutsAnApostropheBeforeFormulasAndReadsThemBack) {
  const Vectors vectors = {{"=1+1", {1}}, {"@bo", {1}},   {"-5", {1}},   {"+A1!x", {1}}, {"@SUM(1,2)", {1}},
                           {"-a|b", {1}}, {"'=1+1", {1}}, {"'tis", {1}}, {"a=b", {1}}};
  const Folder folder;
  support::Notes notes;
  for (const std::string name : {"v.csv", "v.tsv", "v.emb", "v.npy"}) {
    save(model_of(vectors), folder / name, notes.control);
    EXPECT_EQ(vectors_of(load(folder / name)), vectors) << name;
  }
  EXPECT_EQ(folder.read("v.csv"),
            "node,d0\n'=1+1,1\n@bo,1\n-5,1\n'+A1!x,1\n\"'@SUM(1,2)\",1\n'-a|b,1\n''=1+1,1\n'tis,1\na=b,1\n");
  EXPECT_THAT(notes.all, ElementsAre(HasSubstr("v.csv: cells that a spreadsheet would run as formulas (5)"),
                                     HasSubstr("v.tsv")));
}

TEST(SaveVectors, ManyPiecesKeepTheirOrderOnAnyThreads) {
  Vectors vectors;
  for (int node = 0; node < 2000; ++node)
    vectors.emplace_back(std::to_string(node), std::vector(300, node / 7.0F));
  const Model model = model_of(vectors);
  const Folder folder;
  for (const std::string name : {"v.emb", "v.bin", "v.npy", "v.amble"}) {
    for (const int threads : {1, 3}) {
      save(model, folder / name, {.threads = threads});
      const Model back = load(folder / name, {.threads = threads});
      EXPECT_TRUE(back.vectors == model.vectors && back.graph->ids == model.graph->ids) << name;
    }
  }
}

TEST(SaveWalks, WritesOneWalkALine) {
  GraphBuilder builder({.directed = true});
  builder.add_link("New York", "b");
  builder.add_link("b", "New York");
  const Folder folder;
  save_walks(builder.build(), {.num_walks = 1, .walk_length = 3}, folder / "walks");
  EXPECT_THAT(folder.read("walks"), testing::AnyOf("New York\tb\tNew York\nb\tNew York\tb\n",
                                                   "b\tNew York\tb\nNew York\tb\tNew York\n"));
  builder.add_link("a\tb", "c");
  EXPECT_THAT([&] { save_walks(builder.build(), {}, folder / "walks"); }, refuses_with("cannot hold the id"));
}

TEST(LoadVectors, ReadsTextAsToolsAndSpreadsheetsSaveIt) {
  for (const std::string content : {
           "007 0.5 -1 0.1\nbo 2 1e-7 0",
           "2 3\r\n007 0.5 -1 0.1 \r\n\r\nbo +2 1E-07 0 \r\n",
           "2\t3\n007\t0.5 -1 0.1\nbo\t2 1e-7 0\n",
           "# made by a tool\n2 3\n007 0.5 -1 0.1\nbo 2 1e-7 0\n",
           "007,0.5,-1,0.1\nbo,2,1e-7,0\n",
           ",0,1,2\n007,0.5,-1,0.1\nbo,2,1e-7,0\n",
           "Node\t1\t2\t3\n007\t0.5\t-1\t0.1\nbo\t2\t1e-7\t0\n",
           ",node,0,1,2\n0,007,0.5,-1,0.1\n1,bo,2,1e-7,0\n",
           "node,d10,d2,d0,remark\n007,0.1,-1,0.5,checked\nbo,0,1e-7,2,\n",
           "node,,d0,d1,d2\n007,,0.5,-1,0.1\nbo,,2,1e-7,0\n",
           "x,y,z,label,id\n0.5,-1,0.1,1,007\n2,1e-7,0,2,bo\n",
           "\"V1\" \"V2\" \"V3\"\n\"007\" 0.5 -1 0.1\n\"bo\" 2 1e-7 0\n",
           "\xEF\xBB\xBFVectors of 2024;;;\n;;;\nnode;d0;d1;d2;\n007;0,5;-1;0,1;\nbo;2;1E-07;0;\n;;;\n",
       }) {
    EXPECT_EQ(loaded("v.txt", content), kTwo) << content;
  }
}

TEST(LoadVectors, KeepsAFirstRowThatOnlyResemblesAHeader) {
  EXPECT_EQ(loaded("v.emb", "4 7\n5 0.5\n"), (Vectors{{"4", {7}}, {"5", {0.5}}}));
  EXPECT_EQ(loaded("v.csv", "a,0,1\nb,1,0\n"), (Vectors{{"a", {0, 1}}, {"b", {1, 0}}}));
  EXPECT_EQ(loaded("v.emb", "#tag 1 2\nb 3 4\n"), (Vectors{{"#tag", {1, 2}}, {"b", {3, 4}}}));
}

TEST(LoadVectors, SkipsARowOfTotals) {
  const Vectors expected = {{"a", {0.5, -1}}, {"b", {2, 0.25}}};
  for (const std::string content : {
           "node,x,y\na,0.5,-1\nb,2,0.25\nTotal,2.5,-0.75\n",
           "node;x;y\na;0,5;-1\nb;2;0,25\nGrand Total:;2,5;-0,8\n",
           "a,0.5,-1\nb,2,0.25\nTOTAL,,2\n",
           "node,x,y\na,0.5,-1\nb,2,0.25\nTotal,2.5,\n",
           ",node,x,y\n0,a,0.5,-1\n1,b,2,0.25\nAll,,2.5,-0.75\n",
       }) {
    support::Notes notes;
    EXPECT_EQ(loaded("v.csv", content, notes.control), expected) << content;
    EXPECT_THAT(notes.all, testing::Contains(HasSubstr("a row of totals"))) << content;
  }
}

TEST(LoadVectors, KeepsANodeCalledTotalAndASumUnderAnotherName) {
  EXPECT_EQ(loaded("v.csv", "Shell,1,0\nBP,0,1\nTotal,0.5,0.5\n").size(), 3);
  EXPECT_EQ(loaded("v.csv", "a,1,0\nb,0,1\nboth,1,1\n").size(), 3);
  EXPECT_EQ(loaded("v.emb", "3 2\na 1 0\nb 0 1\ntotal 1 1\n").size(), 3);
}

TEST(LoadVectors, KeepsWideBlanksInTheIdsOfWord2VecAndGloVe) {
  const Vectors expected = {{"\u00A0", {1, 2}}, {"a", {3, 4}}, {"a\u00A0", {5, 6}}, {"\u3000a", {7, 8}}};
  const std::string rows = "\u00A0 1 2\na 3 4\na\u00A0 5 6\n\u3000a 7 8\n";
  EXPECT_EQ(loaded("v.vec", "4 2\n" + rows), expected);
  EXPECT_EQ(loaded("v.txt", rows), expected);
}

TEST(LoadVectors, NotesAWrongCount) {
  support::Notes notes;
  EXPECT_EQ(loaded("v.emb", "3 3\n007 0.5 -1 0.1\nbo 2 1e-7 0\n", notes.control), kTwo);
  EXPECT_THAT(notes.all, ElementsAre(HasSubstr("promises 3 vectors, but 2 follow")));
}

TEST(LoadVectors, NamesWhatIsWrongWithText) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "holds no vectors"},
      {"source,target\na,b\n", "holds no vectors"},
      {"2 2\na 1 2\nb 1\n", "line 3: 1 cells follow 'b'"},
      {"a 1 2\nb 1 2 3\nc 1 2 3\n", "line 1: 2 cells follow 'a'"},
      {"2 2\nNew York 1 2\nb 1 2\n", "If the id holds the delimiter"},
      {"a,1,x\nb,1,2\n", "line 1: 'x' in column 3"},
      {"2 1\na 1\nb nan\n", "line 3: 'nan' in column 2 is not a finite number"},
      {"1 1\na 1e60\n", "not a finite number"},
      {"a 1 2\nb 1 2\na 3 4\n", "vectors 1 and 3 both have the id 'a'"},
      {"3 2\na 1 2\nb 1 0.2", "cut short"},
      {"0.1,0.2\n0.3,0.4\n", "not ids"},
      {"0,1,2\n0.1,0.2,0.3\n0.3,0.4,0.5\n", "not ids"},
      {"1 99999999999\na 1 2\n", "amble takes 1 to"},
      {"\x80\x04\x95", "pickle"},
  };
  for (const auto& test : cases) {
    EXPECT_THAT([&] { loaded("v.txt", test.first); }, refuses_with(test.second)) << test.first;
  }
}

TEST(LoadVectors, ReadsBinaryWithOrWithoutLineEndsUnderAnyName) {
  const std::string packed = "2 3\n" + binary_row(0) + binary_row(1);
  EXPECT_EQ(loaded("v.bin", packed), kTwo);
  EXPECT_EQ(loaded("v.emb", packed), kTwo);
  EXPECT_EQ(loaded("v.bin", "2 3\n007 0.5 -1 0.1\nbo 2 1e-7 0\n"), kTwo);
  EXPECT_THAT([&] { loaded("v.bin", packed.substr(0, packed.size() - 1)); }, refuses_with("cut short"));
  EXPECT_THAT([&] { loaded("v.bin", fmt::format("2 3\nx {}\n{}\n", binary_row(0), binary_row(1))); },
              refuses_with("holds a blank"));
}

TEST(LoadVectors, ReadsNumPysFloatsInEitherOrder) {
  const Folder folder;
  const auto read = [&](const std::string& bytes) { return vectors_of(load(folder.write("v.npy", bytes))); };
  const std::string doubles = npy("<f8", "True", "(2, 2)", bytes_of(std::array{1.0, 3.0, 2.0, 4.0}));
  EXPECT_THAT([&] { read(doubles); }, refuses_with("its ids are missing"));
  folder.write("v.ids.txt", "a\r\nb c\r\n");
  const Vectors expected = {{"a", {1, 2}}, {"b c", {3, 4}}};
  EXPECT_EQ(read(doubles), expected);
  const std::array<std::uint16_t, 4> halves = {0x3C00, 0x4000, 0x4200, 0x4400};
  EXPECT_EQ(read(npy("<f2", "False", "(2, 2)", bytes_of(halves))), expected);
  EXPECT_THAT([&] { read(npy("<f2", "False", "(1, 4)", bytes_of(halves))); }, refuses_with("lists 2 ids"));
  EXPECT_THAT([&] { read(npy("<f4", "False", "(4000000000, 9999)", "")); }, refuses_with("lists 2 ids"));
  EXPECT_THAT([&] { read(npy("<f4", "False", "(2, 9999)", "")); }, refuses_with("cut short"));
  EXPECT_THAT([&] { read(npy("<f4", "False", "(4,)", "")); }, refuses_with("shape"));
  EXPECT_THAT([&] { read(npy("|O", "False", "(2, 2)", "")); }, refuses_with("astype"));
}

}  // namespace
}  // namespace amble
