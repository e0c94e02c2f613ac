#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>

#include "amble/read.h"
#include "graph/describe.h"
#include "io/support.h"

namespace amble {

using support::refuses_with;

inline Network read_text(std::string_view edges, const ReadOptions& options = {},
                         const std::string& name = "edges.txt") {
  return read_graph(support::Folder().write(name, edges), options);
}

inline Network read_texts(std::string_view edges, std::string_view nodes, const ReadOptions& options = {}) {
  const support::Folder folder;
  return read_graph(folder.write("edges.txt", edges), folder.write("nodes.txt", nodes), options);
}

/// A file, and its links as links_of() gives them or some words of its error.
struct Case {
  std::string text;
  std::string expected;
  ReadOptions options;
  std::string name = "edges.txt";
};

inline void expect_links(const std::vector<Case>& cases) {
  for (const Case& one : cases) {
    SCOPED_TRACE(one.text);
    EXPECT_NO_THROW(EXPECT_EQ(links_of(*read_text(one.text, one.options, one.name).graph), one.expected));
  }
}

inline void expect_errors(const std::vector<Case>& cases) {
  for (const Case& one : cases) {
    EXPECT_THAT([&] { read_text(one.text, one.options, one.name); }, refuses_with(one.expected)) << one.text;
  }
}

}  // namespace amble
