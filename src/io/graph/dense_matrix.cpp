#include "io/graph/dense_matrix.h"

#include <absl/hash/hash.h>
#include <absl/strings/ascii.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/compose.h"
#include "io/graph/column_profile.h"
#include "io/graph/weights.h"
#include "io/model/total_rows.h"

namespace amble {
namespace {

/// What the first rows hold, from one column on.
struct Entries {
  bool numeric = true;
  bool binary = true;
  bool zero_diagonal = true;
  bool symmetric = true;
  /// Whether a fifth or more are 0 or missing.
  bool sparse = false;
};

Entries entries_of(Sample rows, std::size_t first, std::size_t width) {
  Entries entries;
  std::size_t zeros = 0;
  for (std::size_t row = 0; row < rows.size() && entries.numeric; ++row) {
    for (std::size_t column = 0; first + column < width; ++column) {
      const std::string_view cell = rows[row].cell(first + column);
      const std::optional<double> value = is_missing_number(cell) ? 0 : numeric_value(cell);
      entries.numeric &= value.has_value();
      entries.binary &= value == 0 || value == 1;
      entries.zero_diagonal &= row != column || value == 0;
      entries.symmetric &= column >= rows.size() || rows[column].cell(first + row) == cell;
      zeros += value == 0 ? 1 : 0;
    }
  }
  entries.sparse = 5 * zeros >= rows.size() * (width - first);
  return entries;
}

/// Whether there are as many rows as columns, or may be: wide rows fill the sample early.
bool may_be_square(Sample rows, std::size_t columns) {
  constexpr std::size_t kFewestSampled = 20;
  return rows.size() == columns || (rows.size() < columns && rows.size() >= kFewestSampled);
}

/// Whether the names are those of an edge table's columns. Among many words, a few such are an accident.
bool name_edge_columns(std::span<const std::string> names) {
  constexpr std::size_t kManyColumns = 8;
  const auto known = static_cast<std::size_t>(std::ranges::count_if(
      names, [](const std::string& name) { return is_column_name(name, TableKind::kEdges); }));
  return !named_ends(names).empty() ||
         (known > 0 && (names.size() < kManyColumns || 4 * known >= names.size()));
}

/// Allows for the rounding of printed numbers.
bool is_close(double total, double sum) {
  constexpr double kTolerance = 1e-3;
  return std::abs(total - sum) <= kTolerance * std::abs(total);
}

/// Whether the last column sums up the others: it holds their sums, or is called a total and has an entry
/// wherever they have one, as a mean does.
bool ends_with_margin(const Layout& layout) {
  constexpr std::size_t kFewestSums = 4;
  if (layout.width < 4 || !entries_of(layout.sample, 1, layout.width).numeric) return false;
  bool sums = true;
  bool covers = is_total_label(layout.names.back());
  std::size_t telling = 0;
  for (const SampleRow& row : layout.sample) {
    double sum = 0;
    std::size_t terms = 0;
    for (std::size_t column = 1; column + 1 < layout.width; ++column) {
      const double entry = numeric_value(row.cell(column)).value_or(0);
      sum += entry;
      terms += entry != 0 ? 1 : 0;
    }
    const double last = numeric_value(row.cell(layout.width - 1)).value_or(0);
    sums &= is_close(last, sum);
    covers &= (last != 0) == (terms > 0);
    telling += terms > 1 ? 1 : 0;
  }
  return covers || (sums && telling >= kFewestSums);
}

/// Takes a last column and a last row of totals out of the layout, and returns the column's name, if any.
std::string trim_margins(Layout& layout) {
  std::string margin;
  if (ends_with_margin(layout)) {
    margin = layout.names.back();
    layout.names.resize(--layout.width);
  }
  const std::string_view last = layout.sample.back().cell(0);
  if (layout.sample.size() > 2 && (last == margin || is_total_label(last)) &&
      std::ranges::count(layout.names, last) == 0) {
    layout.sample.pop_back();
  }
  return margin;
}

std::optional<DenseMatrix> with_named_rows(Layout layout, bool required) {
  const std::string margin = trim_margins(layout);
  const ColumnProfile rows(layout.sample, 0);
  const std::span<const std::string> names = std::span(layout.names).subspan(1);
  const Entries entries = entries_of(layout.sample, 1, layout.width);
  const std::set<std::string_view> columns(names.begin(), names.end());
  const bool adjacency =
      may_be_square(layout.sample, names.size()) && std::ranges::includes(columns, rows.values);
  DenseMatrix matrix{.named_rows = true, .adjacency = adjacency, .margin = margin};
  if (required) return matrix;
  if (!entries.numeric || !rows.unique() || columns.size() < names.size()) return std::nullopt;
  // Numbers in the first column may be pandas' index of an edge list, so they need more evidence.
  if (adjacency && (!rows.numeric || names.size() > 3 || entries.zero_diagonal || entries.binary))
    return matrix;
  if (name_edge_columns(names) && (rows.numeric || !entries.binary)) return std::nullopt;
  if (!margin.empty() && !rows.numeric && names.size() >= 3) return matrix;
  const bool incidence =
      rows.numeric ? (entries.binary && names.size() >= 3) || (entries.sparse && names.size() >= 5)
                   : entries.binary || (names.size() >= 3 && (entries.sparse || layout.names[0].empty()));
  return incidence ? std::optional(matrix) : std::nullopt;
}

std::optional<DenseMatrix> with_numbered_rows(const Layout& layout, bool required) {
  const Entries entries = entries_of(layout.sample, 0, layout.width);
  DenseMatrix matrix{.adjacency = may_be_square(layout.sample, layout.width)};
  if (required) return matrix;
  if (!entries.numeric || (layout.has_names() && name_edge_columns(layout.names)) || layout.sample.size() < 3)
    return std::nullopt;
  // Three rows of three numbers may well be three links.
  const bool found =
      layout.width == 3
          ? matrix.adjacency && (entries.binary || (entries.symmetric && entries.zero_diagonal))
          : entries.binary || (matrix.adjacency && (entries.symmetric || entries.zero_diagonal));
  return found ? std::optional(matrix) : std::nullopt;
}

/// Whether a square with numbers for names may as well be users by films. Links among one kind of node run
/// both ways, or else seldom lead from a node to itself; and their rows are not called "user".
bool may_have_two_sides(const Layout& layout, const DenseMatrix& matrix) {
  if (!matrix.adjacency || !matrix.named_rows || !ColumnProfile(layout.sample, 0).numeric) return false;
  const Entries entries = entries_of(layout.sample, 1, layout.width);
  return !entries.symmetric && (!entries.zero_diagonal || suggests(layout.names[0], Topic::kEntity));
}

/// Some rows, whose sources are positions in the batch until their nodes are added.
struct ParsedRows {
  StringList names;
  std::vector<std::uint64_t> places;
  std::vector<double> sums;
  LinkBlock block;
};

class MatrixReader {
 public:
  MatrixReader(TableSource& table, const DenseMatrix& matrix, const ReadOptions& options, Draft& draft)
      : table_(table),
        matrix_(matrix),
        options_(options),
        draft_(draft),
        first_(matrix.named_rows ? 1 : 0),
        first_block_(draft.links.size()),
        weights_(table.layout(), first_, options.decimal) {}

  bool read(const Control& control) {
    const std::size_t width = table_.layout().width - (matrix_.margin.empty() ? 0 : 1);
    if (!matrix_.margin.empty()) report_margin("column", matrix_.margin);
    for (std::size_t column = first_; column < width; ++column) {
      const std::string name = column_name(column - first_);
      if (name.empty())
        throw table_.error(fmt::format("column {} of the matrix has no name; give it one", column + 1));
      column_nodes_.push_back(add_node(name, 1));
    }
    sorted_columns_ = column_nodes_;
    std::ranges::sort(sorted_columns_);
    std::vector<std::size_t> columns(width);
    std::iota(columns.begin(), columns.end(), 0);
    table_.read<ParsedRows>(
        columns, control, [&](const Batch& batch) { return parse(batch); },
        [&](ParsedRows& parsed) { commit(parsed); });
    if (!matrix_.adjacency) return false;
    if (rows_ != column_nodes_.size()) {
      throw table_.error(
          compose("the matrix has {} rows and {} columns; complete it or, if its rows and columns are "
                  "different things, give {}",
                  rows_, column_nodes_.size(), mention("bipartite", true)));
    }
    return settle_direction();
  }

 private:
  std::string column_name(std::size_t index) const {
    return table_.layout().names.empty() ? std::to_string(index) : table_.layout().names[first_ + index];
  }

  NodeIndex add_node(std::string_view name, std::size_t side) {
    if (matrix_.sides.empty() || name.empty()) return draft_.add_node(name);
    const NodeIndex node = draft_.add_node(fmt::format("{}:{}", matrix_.sides[side], name));
    draft_.set_type(node, matrix_.sides[side]);
    return node;
  }

  ParsedRows parse(const Batch& batch) const {
    ParsedRows parsed{.places = batch.places, .sums = std::vector<double>(batch.size())};
    NumberText buffer;
    table_.for_each_row(batch.places, [&](std::size_t row) {
      if (matrix_.named_rows) parsed.names.push_back(text_of(batch.columns[0][row], buffer));
      for (std::size_t column = 0; column < column_nodes_.size(); ++column) {
        const Cell& cell = batch.columns[first_ + column][row];
        if (const std::string_view text = text_of(cell, buffer); text == "0" || is_missing_number(text))
          continue;
        const double entry = weights_.parse(cell);
        if (entry == 0) continue;
        parsed.sums[row] += entry;
        parsed.block.push_back(static_cast<NodeIndex>(row), column_nodes_[column],
                               checked_weight(entry, draft_.rules), kNoRelation);
      }
    });
    return parsed;
  }

  NodeIndex row_node(const ParsedRows& parsed, std::size_t row) {
    if (!matrix_.named_rows) {
      return matrix_.adjacency ? column_nodes_[std::min(rows_, column_nodes_.size() - 1)]
                               : add_node(std::to_string(rows_), 0);
    }
    const NodeIndex node = add_node(parsed.names[row], 0);
    const bool is_column = std::ranges::binary_search(sorted_columns_, node);
    if (is_column == matrix_.adjacency || options_.bipartite == false) return node;
    throw InputError(
        compose("the matrix's rows and columns share some names and not others, such as {}; give {} if "
                "they are different things, or {} if they are not",
                shown(parsed.names[row]), mention("bipartite", true), mention("bipartite", false)));
  }

  void report_margin(std::string_view line, std::string_view name) {
    draft_.report.guesses.emplace_back(
        fmt::format("the {} {} of {} holds totals, and is left out", line, shown(name), table_.name()));
  }

  /// Whether the row, whose entries add up to `sum`, holds the totals of those above it.
  bool is_margin(std::string_view name, double sum) const {
    if (!matrix_.margin.empty() && name == matrix_.margin) return true;
    return rows_ > 1 && is_close(sum, sum_) && is_total_label(name) &&
           std::ranges::count(table_.layout().names, name) == 0;
  }

  void commit(ParsedRows& parsed) {
    std::vector<NodeIndex> nodes;
    table_.for_each_row(parsed.places, [&](std::size_t row) {
      if (matrix_.named_rows && is_margin(parsed.names[row], parsed.sums[row])) {
        report_margin("row", parsed.names[row]);
        nodes.push_back(kNoNode);
        return;
      }
      nodes.push_back(row_node(parsed, row));
      sum_ += parsed.sums[row];
      ++rows_;
    });
    LinkBlock& block = parsed.block;
    for (std::size_t link = 0; link < block.size(); ++link) block.ends[2 * link] = nodes[block.source(link)];
    if (std::ranges::count(nodes, kNoNode) > 0)
      block.keep_if([&](std::size_t link) { return block.source(link) != kNoNode; });
    if (block.size() > 0) draft_.links.push_back(std::move(block));
  }

  /// A symmetric matrix holds each undirected link twice, so one triangle is dropped.
  bool settle_direction() {
    const std::span<LinkBlock> blocks = std::span(draft_.links).subspan(first_block_);
    std::vector<std::size_t> position(draft_.ids.size());
    for (std::size_t column = 0; column < column_nodes_.size(); ++column)
      position[column_nodes_[column]] = column;
    // A sum of hashes of the entries below the diagonal, and one of those above it.
    std::array<std::uint64_t, 2> sums{};
    for (const LinkBlock& block : blocks) {
      for (std::size_t link = 0; link < block.size(); ++link) {
        const std::size_t row = position[block.source(link)];
        const std::size_t column = position[block.target(link)];
        if (row != column)
          sums.at(row < column ? 1 : 0) +=
              absl::HashOf(std::min(row, column), std::max(row, column), block.weight(link));
      }
    }
    if (sums[0] != sums[1]) return sums[0] != 0 && sums[1] != 0;
    if (options_.directed == true) return false;
    for (LinkBlock& block : blocks) {
      block.keep_if(
          [&](std::size_t link) { return position[block.source(link)] <= position[block.target(link)]; });
    }
    return false;
  }

  TableSource& table_;
  const DenseMatrix& matrix_;
  const ReadOptions& options_;
  Draft& draft_;
  std::size_t first_;
  std::size_t first_block_;
  WeightParser weights_;
  std::vector<NodeIndex> column_nodes_;
  std::vector<NodeIndex> sorted_columns_;
  std::size_t rows_ = 0;
  double sum_ = 0;
};

}  // namespace

std::optional<DenseMatrix> find_dense_matrix(const TableSource& table, const ReadOptions& options) {
  const Layout& layout = table.layout();
  const bool required = options.format == "matrix";
  if (layout.sample.empty() || layout.width < 2) return std::nullopt;
  if (!required &&
      (options.columns || options.format == "table" || layout.width < 3 || layout.sample.size() < 2)) {
    return std::nullopt;
  }
  const ColumnProfile first(layout.sample, 0);
  const bool named_rows =
      !layout.names.empty() &&
      (!first.numeric ||
       (layout.has_names() && first.unique() && !entries_of(layout.sample, 0, layout.width).zero_diagonal) ||
       suggests(layout.names[0], Topic::kIndex));
  std::optional<DenseMatrix> matrix =
      named_rows ? with_named_rows(layout, required) : with_numbered_rows(layout, required);
  if (!matrix && named_rows) matrix = with_numbered_rows(layout, false);
  if (required && layout.names.empty() && !first.numeric) matrix = DenseMatrix{.named_rows = true};
  if (!matrix) return matrix;
  if (!options.bipartite && may_have_two_sides(layout, *matrix)) {
    throw table.error(compose(
        "the matrix's rows and columns have the same numbers; give {} if they are different things, such as "
        "users and films, or {} if they are not",
        mention("bipartite", true), mention("bipartite", false)));
  }
  // Row 1 is not column 1 of an incidence matrix.
  const bool numbered = !matrix->named_rows && !layout.has_names();
  if (options.bipartite.value_or(numbered && !matrix->adjacency)) {
    const std::string rows =
        matrix->named_rows && !layout.names.empty() ? absl::AsciiStrToLower(type_name(layout.names[0])) : "";
    matrix->adjacency = false;
    matrix->sides = {rows.empty() || rows == "column" ? "row" : rows, "column"};
  }
  return matrix;
}

bool read_dense_matrix(TableSource& table, const DenseMatrix& matrix, const ReadOptions& options,
                       Draft& draft, const Control& control) {
  return MatrixReader(table, matrix, options, draft).read(control);
}

}  // namespace amble
