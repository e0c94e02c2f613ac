#include <absl/strings/str_replace.h>
#include <unicode/unistr.h>

#include "graph/invariants.h"
#include "read/packing.h"
#include "read/reading.h"
#include "support/properties.h"

namespace amble {
namespace {

using Cells = std::vector<std::string>;

std::string one_of(const Cells& choices) {
  return choices[any_below(choices.size())];
}

/// Text made of the characters that readers get wrong.
std::string awkward_text() {
  static const Cells kParts = {"a",  "B", "0", "7", ".", ",",  ";", "|", " ",
                               "\"", "'", "#", "%", "é", "中", "😀", "\\"};
  std::string text;
  for (std::size_t parts = 1 + any_below(5); parts > 0; --parts) text += one_of(kParts);
  return text;
}

/// One of the ways in which a table may be saved.
struct Style {
  std::string delimiter = one_of({",", ";", "\t", " ", ", ", "   "});
  std::string line_end = one_of({"\n", "\r\n", "\r"});
  std::string top = one_of({"", "# made by a script\n", "Figures for May\n\n"});
  bool quote_all = any_below(2) == 0;
  bool decimal_comma = delimiter == ";";

  std::string cell(const std::string& text) const {
    const bool plain =
        !quote_all && !text.empty() && text.find_first_of(delimiter + " \"\n") == std::string::npos;
    return plain ? text : '"' + absl::StrReplaceAll(text, {{"\"", "\"\""}}) + '"';
  }

  std::string text_of(const std::vector<Cells>& rows) const {
    std::vector<std::size_t> order;
    for (std::size_t column = 0; column < rows[0].size(); ++column) {
      order.insert(order.begin() + static_cast<std::ptrdiff_t>(any_below(column + 1)), column);
    }
    std::string text = top;
    for (const Cells& row : rows) {
      for (const std::size_t column : order)
        text += (column == order[0] ? "" : delimiter) + cell(row[column]);
      text += one_of({"\n", "\n", "\n\n"});
    }
    if (any_below(2) == 0) text.pop_back();
    return absl::StrReplaceAll(text, {{"\n", line_end}});
  }

  std::string bytes_of(const std::vector<Cells>& rows) const {
    std::string bytes = text_of(rows);
    const std::string encoding = one_of({"plain", "marked", "utf-16"});
    if (encoding != "plain") bytes.insert(0, "\uFEFF");
    if (encoding == "utf-16") {
      const auto wide = icu::UnicodeString::fromUTF8(bytes);
      bytes.assign(reinterpret_cast<const char*>(wide.getBuffer()),
                   2 * static_cast<std::size_t>(wide.length()));
    }
    const std::string packing = one_of({"none", "gzip", "zstd"});
    return packing == "gzip" ? gzipped(bytes) : packing == "zstd" ? zstd_packed(bytes) : bytes;
  }
};

void any_table_round_trips() {
  const Style edge_style;
  const Style node_style;
  const bool directed = any_below(2) == 0;
  GraphBuilder builder({.directed = directed});
  Cells ids(1 + any_below(8));
  std::ranges::generate(ids, awkward_text);

  std::vector<Cells> nodes = {{one_of({"node", "ID"}), "Type", "text", "label"}};
  for (const std::string& id : std::span(ids).first(1 + any_below(ids.size()))) {
    nodes.push_back({id, id.size() % 2 == 0 ? "even" : "odd one", awkward_text(), awkward_text()});
    builder.add_node(id, nodes.back()[1], nodes.back()[2]);
  }
  std::vector<Cells> edges = {
      {one_of({"source", "From", "src"}), one_of({"TARGET", "to"}), "Weight", "relation"}};
  for (std::size_t links = 1 + any_below(12); links > 0; --links) {
    const double weight = static_cast<double>(1 + any_below(40)) / 4;
    std::string number = fmt::to_string(weight);
    if (edge_style.decimal_comma) std::ranges::replace(number, '.', ',');
    edges.push_back({one_of(ids), one_of(ids), number, one_of({"", "likes", "works at"})});
    builder.add_link(edges.back()[0], edges.back()[1], weight, edges.back()[3]);
  }

  const std::string edge_bytes = edge_style.bytes_of(edges);
  const std::string node_bytes = node_style.bytes_of(nodes);
  const auto graph = read_texts(edge_bytes, node_bytes, {.directed = directed}).graph;
  RC_LOG() << edge_style.text_of(edges) << node_style.text_of(nodes) << arcs_of(*graph);
  RC_ASSERT(broken_invariant(*graph).empty());
  RC_ASSERT(*graph == builder.build());
}

TEST(RoundTrip, AnyTableInAnyDialect) {
  expect_always(any_table_round_trips);
}

}  // namespace
}  // namespace amble
