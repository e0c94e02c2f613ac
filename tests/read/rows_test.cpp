#include "io/stream/rows.h"

#include <gtest/gtest.h>

#include "base/random.h"

namespace amble {
namespace {

using Rows = std::vector<std::pair<std::uint64_t, std::vector<std::string>>>;

/// Counts in `plain` the rows that came by the quick way, if it is given.
Rows rows_of(std::string_view text, char delimiter, std::size_t* plain) {
  RowSplitter splitter({text}, {.delimiter = delimiter}, "file");
  Rows rows;
  for (Row row;;) {
    const std::uint64_t line = splitter.line();
    if (plain != nullptr && splitter.next_plain(3, 1, {}, row.cells) == 1) {
      row.line = line;
      ++*plain;
    } else if (!splitter.next(row)) {
      return rows;
    }
    rows.push_back({row.line, {row.cells.begin(), row.cells.end()}});
  }
}

TEST(Rows, PlainOnesSplitAsAnyOthers) {
  const std::vector<std::string> odd = {"",       " a",       "a ",   "a b", "\"q\"", "\u00A0a", "a\u3000",
                                        "\uFEFF", "{'w': 1}", "a\tb", "a,b", "a\n",   "```",     "宝玉"};
  for (const char delimiter : {',', '\t', kBlanks}) {
    Random random(1);
    std::string text;
    for (std::size_t cell = 0; cell < 6000; ++cell) {
      text += random.below(8) == 0 ? odd[random.below(odd.size())] : std::string(1 + random.below(20), 'x');
      text += cell % 3 == 2 ? '\n' : delimiter;
    }
    std::size_t plain = 0;
    EXPECT_EQ(rows_of(text, delimiter, &plain), rows_of(text, delimiter, nullptr));
    EXPECT_GT(plain, 1000);
  }
}

}  // namespace
}  // namespace amble
