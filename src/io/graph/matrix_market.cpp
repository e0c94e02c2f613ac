#include "io/graph/matrix_market.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <charconv>

#include "base/compose.h"
#include "base/memory.h"
#include "graph/limits.h"
#include "io/graph/table_source.h"
#include "io/graph/weights.h"

namespace amble {
namespace {

std::vector<std::string> lower_case_words(std::string_view line) {
  return absl::StrSplit(absl::AsciiStrToLower(std::string(line)), absl::ByAnyChar(" \t"), absl::SkipEmpty());
}

std::optional<std::uint64_t> whole_number(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// Adds the nodes 1 to `count`, and returns their indices.
std::vector<NodeIndex> add_numbered(Draft& draft, std::uint64_t count, const std::string& side) {
  constexpr std::uint64_t kBytesPerNode = 80;
  require_memory(count * kBytesPerNode, fmt::format("the {} nodes of the matrix", count));
  StringList ids;
  const std::string prefix = side.empty() ? "" : side + ":";
  for (std::uint64_t number = 1; number <= count; ++number) ids.push_back(prefix + std::to_string(number));
  const std::size_t known = draft.ids.size();
  std::vector<NodeIndex> nodes = draft.ids.add_all(ids);
  for (const NodeIndex node : nodes) {
    if (node >= known) draft.set_type(node, side);
  }
  return nodes;
}

NodeIndex node_at(const Cell& cell, std::span<const NodeIndex> nodes) {
  const auto text = std::get<std::string_view>(cell);
  const std::uint64_t number = whole_number(text).value_or(0);
  if (number >= 1 && number <= nodes.size()) return nodes[number - 1];
  throw InputError(
      fmt::format("{} is no index from 1 to {}; mend it or the matrix's size", shown(text), nodes.size()));
}

}  // namespace

MatrixMarket::MatrixMarket(RowReader& rows, const ReadOptions& options) : rows_(rows) {
  Piece head = rows.head();
  read_banner(head);
  read_size(head);
  first_line_ = head.line;
  if (options.bipartite.value_or(row_count_ != column_count_)) sides_ = {"row", "column"};
  if (symmetric_ && !sides_.empty()) {
    throw InputError(
        compose("{}: a symmetric matrix is square and not bipartite; check its size, and leave out {}",
                rows.name(), mention("bipartite", true)));
  }
}

void MatrixMarket::read_banner(Piece& head) {
  std::vector<std::string> words;
  while (words.empty() && !head.text.empty()) words = lower_case_words(take_line(head));
  const auto refuse = [&](const Message& problem) { throw error_at(rows_.name(), head.line - 1, problem); };
  if (words.size() < 5 || !words[0].ends_with("%matrixmarket") || words[1] != "matrix") {
    refuse(compose(
        "Matrix Market starts with a line like '%%MatrixMarket matrix coordinate real general'; add it, "
        "or read an edge list with {}",
        mention("format", "table")));
  }
  if (words[2] != "coordinate") {
    refuse("only sparse matrices are read; write scipy.sparse.coo_matrix(A) with scipy.io.mmwrite");
  }
  if (words[3] == "complex" || (words[4] != "general" && words[4] != "symmetric")) {
    refuse("the entries of a complex or skew-symmetric matrix are no weights; save their absolute values");
  }
  weighted_ = words[3] != "pattern";
  symmetric_ = words[4] == "symmetric";
}

void MatrixMarket::read_size(Piece& head) {
  std::string_view line;
  while ((line.empty() || is_marked(line)) && !head.text.empty()) line = take_line(head);
  const std::vector<std::string> words = lower_case_words(line);
  if (words.size() != 3 ||
      !std::ranges::all_of(words, [](const std::string& word) { return whole_number(word).has_value(); })) {
    throw error_at(rows_.name(), head.line - 1,
                   "expected the numbers of rows, columns and entries; add them");
  }
  row_count_ = *whole_number(words[0]);
  column_count_ = *whole_number(words[1]);
  entries_ = *whole_number(words[2]);
  if (const std::uint64_t nodes = std::max(row_count_, column_count_); nodes > kMaxNodes) {
    throw error_at(rows_.name(), head.line - 1,
                   fmt::format("{} nodes are more than the limit of {}", nodes, kMaxNodes));
  }
}

void MatrixMarket::read(Draft& draft, const Control& control) {
  const bool bipartite = !sides_.empty();
  const std::vector<NodeIndex> row_nodes = add_numbered(
      draft, bipartite ? row_count_ : std::max(row_count_, column_count_), bipartite ? sides_[0] : "");
  const std::vector<NodeIndex> column_nodes =
      bipartite ? add_numbered(draft, column_count_, sides_[1]) : row_nodes;
  std::vector<std::size_t> columns = {0, 1};
  if (weighted_) columns.push_back(2);
  const auto table =
      file_table({rows_}, {.width = columns.size(), .first_line = first_line_, .has_comments = true}, {});
  const WeightParser weights(table->layout(), 2, "point");
  std::uint64_t entries = 0;
  // A symmetric matrix stores half of its entries.
  const bool mirror = symmetric_ && draft.rules.directed;
  const auto parse = [&](const Batch& batch) {
    LinkBlock block;
    block.ends.reserve(2 * batch.size());
    table->for_each_row(batch.places, [&](std::size_t row) {
      const float weight = weighted_ ? checked_weight(weights.parse(batch.columns[2][row]), draft.rules) : 1;
      const NodeIndex source = node_at(batch.columns[0][row], row_nodes);
      const NodeIndex target = node_at(batch.columns[1][row], column_nodes);
      block.push_back(source, target, weight, kNoRelation);
      if (mirror && source != target) block.push_back(target, source, weight, kNoRelation);
    });
    return std::pair(std::move(block), batch.size());
  };
  table->read<std::pair<LinkBlock, std::size_t>>(columns, control, parse, [&](auto& parsed) {
    entries += parsed.second;
    if (parsed.second > 0) draft.links.push_back(std::move(parsed.first));
  });
  if (entries == entries_) return;
  throw InputError(
      fmt::format("{}: it has {} entries and says that it has {}; fetch it again, or mend its size",
                  rows_.name(), entries, entries_));
}

}  // namespace amble
