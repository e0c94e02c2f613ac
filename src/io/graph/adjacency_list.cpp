#include "io/graph/adjacency_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/graph/sample.h"

namespace amble {
namespace {

/// The commonest delimiter of these rows, which are too uneven for guess_dialect().
char delimiter_in(Piece head) {
  std::string rows;
  while (!head.text.empty()) {
    if (const std::string_view line = take_line(head); !is_marked(line)) rows += line;
  }
  constexpr std::array kDelimiters = {'\t', ',', ';', kBlanks};
  return *std::ranges::max_element(kDelimiters, {},
                                   [&](char delimiter) { return std::ranges::count(rows, delimiter); });
}

}  // namespace

void read_adjacency_list(RowReader& rows, std::optional<char> delimiter, const ReadOptions& options,
                         Draft& draft, const Control& control) {
  if (!delimiter) {
    const char commonest = delimiter_in(rows.head());
    const bool all_blanks = commonest == '\t' && guess_dialect(rows.head().text).delimiter != '\t';
    delimiter = all_blanks ? kBlanks : commonest;
  }
  rows.set_dialect({*delimiter});
  std::vector<NodeIndex> nodes;
  for (Row row; rows.next(row);) {
    control.throw_if_cancelled();
    std::erase(row.cells, "");
    if (is_marked(row.text) && options.comments != false) {
      if (options.comments || draft.links.empty() || row.cells[0].size() == 1) continue;
      throw comment_in_doubt(rows.name(), row);
    }
    try {
      std::ranges::for_each(row.cells, check_id);
    } catch (const InputError& error) {
      throw error_at(rows.name(), row.line, error.message());
    }
    nodes.assign(row.cells.size(), kNoNode);
    draft.ids.add_missing(row.cells, nodes);
    for (const NodeIndex neighbour : std::span(nodes).subspan(1)) draft.add_link(nodes[0], neighbour, 1);
  }
}

}  // namespace amble
