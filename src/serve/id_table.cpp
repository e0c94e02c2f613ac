#include "serve/id_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "amble/error.h"
#include "base/shown.h"
#include "io/graph/dialect.h"
#include "io/graph/header.h"
#include "io/graph/table_source.h"

namespace amble {
namespace {

constexpr std::size_t kMostTitleRows = 12;
constexpr std::size_t kIdsAtOnce = 4096;

bool names_a_column(const std::string& cell) {
  return is_column_name(cell, TableKind::kEdges) || is_column_name(cell, TableKind::kNodes);
}

/// R's write.table numbers the rows, and gives that column no cell in the header.
bool lacks_row_names(const SampleRow& row, Sample below) {
  return row.text.starts_with('"') && usual_width(below) == row.cells.size() + 1 && all_numeric(below, 0);
}

}  // namespace

IdTable::IdTable(const NodeFinder& finder, const Input& input, const ReadOptions& options,
                 const Control& control)
    : finder_(finder) {
  if (const auto* table = std::get_if<Table>(&input)) {
    read_memory(*table);
  } else {
    read_file(std::get<std::filesystem::path>(input), options, control);
  }
  if (header_.empty()) header_.emplace_back();
}

void IdTable::read_file(const std::filesystem::path& path, const ReadOptions& options,
                        const Control& control) {
  RowReader reader(TextSource(ByteSource(path, control.cancelled), options.encoding));
  name_ = reader.name();
  const Piece head = reader.head();
  const auto rows_with_nodes = [&](Dialect dialect) {
    return std::ranges::count_if(take_sample(head, dialect), [&](const auto& row) { return has_node(row); });
  };
  // Ids may start as comments do, and ids and titles may hold blanks and commas.
  const Dialect of_all_rows = guess_dialect(head.text, false);
  const bool marked_ids = std::ranges::any_of(take_sample(head, of_all_rows, false), [&](const auto& row) {
    return is_marked(row.text) && is_node(row.cell(0));
  });
  const Dialect guessed = marked_ids ? of_all_rows : guess_dialect(head.text);
  const auto whole_lines = rows_with_nodes({kNoDelimiter});
  reader.set_dialect(whole_lines > 0 && whole_lines >= rows_with_nodes(guessed) ? Dialect{kNoDelimiter}
                                                                                : guessed);
  std::vector<SampleRow> sample;
  for (Row row; reader.next(row);) {
    if (rows() % kIdsAtOnce == 0) control.throw_if_cancelled();
    const bool comment = is_marked(row.text) || (rows() == 0 && row.text.starts_with("sep="));
    if (comment && !is_node(row.cells[0])) continue;
    if (sample.size() < kSampleRows)
      sample.push_back({{row.cells.begin(), row.cells.end()}, std::string(row.text), row.line});
    for (const std::string_view cell : row.cells) cells_.push_back(cell);
    row_starts_.push_back(cells_.size());
  }
  find_header(std::move(sample), control);
}

void IdTable::read_memory(const Table& table) {
  name_ = name_of(table, TableKind::kNodes);
  for (const Column& column : table.columns) header_.push_back(column.name);
  has_header_ = !std::ranges::all_of(header_, &std::string::empty);
  std::vector<std::vector<Cell>> columns(table.columns.size());
  NumberText buffer;
  for (std::uint64_t first = 0; first < table.rows; first += kIdsAtOnce) {
    const std::size_t count = std::min<std::uint64_t>(kIdsAtOnce, table.rows - first);
    for (std::size_t column = 0; column < columns.size(); ++column) {
      columns[column].resize(count);
      table.columns[column].fill(first, columns[column]);
    }
    for (std::size_t row = 0; row < count; ++row) {
      for (const std::vector<Cell>& column : columns) cells_.push_back(text_of(column[row], buffer));
      row_starts_.push_back(cells_.size());
    }
  }
}

bool IdTable::is_node(std::string_view cell) const {
  return finder_.find(cell) != kNoNode || finder_.find(cell, finder_.type_at(End::kSource)) != kNoNode ||
         finder_.find(cell, finder_.type_at(End::kTarget)) != kNoNode;
}

bool IdTable::has_node(const SampleRow& row) const {
  return std::ranges::any_of(row.cells, [&](const std::string& cell) { return is_node(cell); });
}

bool IdTable::is_header(const SampleRow& row, Sample below) const {
  // pandas and R leave the cell above their row numbers empty.
  if (row.cells[0].empty()) return !all_empty(below, 0);
  if (lacks_row_names(row, below)) return true;
  const auto filled = row.cells.size() - static_cast<std::size_t>(std::ranges::count(row.cells, ""));
  if (filled == 1 && usual_width(below) > 1 && !all_empty(below, 1)) return false;
  if (has_node(row)) return plain_name(row.cells[0]) == "source" && filled > 1;
  const auto is_name = [&](const std::string& cell) {
    return names_a_column(cell) || !finder_.type_of_column(cell).empty();
  };
  return std::ranges::any_of(row.cells, is_name) || classify_row(row, below, {}) <= RowKind::kHeader;
}

/// No row that names a node is taken for a title. A title that is not recognised is one more unknown id.
void IdTable::find_header(std::vector<SampleRow> sample, const Control& control) {
  std::size_t width = usual_width(sample);
  for (std::size_t at = 0; at < std::min(sample.size(), kMostTitleRows) && !has_header_; ++at) {
    SampleRow& row = sample[at];
    const Sample below = Sample(sample).subspan(at + 1);
    has_header_ = is_header(row, below);
    if (!has_header_ && has_node(row)) break;
    if (!has_header_) continue;
    if (lacks_row_names(row, below)) row.cells.emplace(row.cells.begin());
    if (!row.cells[0].empty() && std::ranges::none_of(row.cells, names_a_column))
      control.note(fmt::format("Line {} of {} is a header", row.line, printable(name_)));
    width = row.cells.size();
    header_ = std::move(row.cells);
    first_row_ = at + 1;
  }
  header_.resize(width);
}

std::string_view IdTable::cell(std::size_t row, std::size_t column) const {
  const std::size_t at = row_starts_[first_row_ + row] + column;
  return at < row_starts_[first_row_ + row + 1] ? cells_[at] : std::string_view();
}

std::vector<std::size_t> IdTable::sampled_rows() const {
  std::vector<std::size_t> sampled(std::min(rows(), kSampleRows));
  for (std::size_t at = 0; at < sampled.size(); ++at) sampled[at] = at * rows() / sampled.size();
  return sampled;
}

std::string_view IdTable::type_in(std::size_t column, std::string_view usual) const {
  const std::string_view named = finder_.type_of_column(header_[column]);
  return named.empty() ? usual : named;
}

bool IdTable::is_named_as_ids(std::size_t column) const {
  const std::string& name = header_[column];
  return known_name(name, TableKind::kNodes).role == Role::kNode || names_one_of_two(name) ||
         suggests(name, Topic::kEntity) || suggests(name, Topic::kId) || !type_in(column, {}).empty();
}

double IdTable::share_of_nodes(std::size_t column) const {
  const std::string& name = header_[column];
  const bool other = suggests(name, Topic::kIndex) || suggests(name, Topic::kTime) ||
                     (suggests(name, Topic::kAmount) && name != "0") ||
                     known_name(name, TableKind::kEdges).role == Role::kWeight;
  const std::vector<std::size_t> sampled = sampled_rows();
  if ((has_header_ && other) || sampled.empty()) return 0;
  const std::string_view type = type_in(column, {});
  const auto nodes = std::ranges::count_if(sampled, [&](std::size_t row) {
    return type.empty() ? is_node(cell(row, column)) : finder_.find(cell(row, column), type) != kNoNode;
  });
  return static_cast<double>(nodes) / static_cast<double>(sampled.size());
}

std::size_t IdTable::id_column(End end) const {
  if (width() == 1) return 0;
  const Role role = end == End::kSource ? Role::kSource : Role::kTarget;
  std::vector<std::tuple<bool, bool, bool, double>> merits;
  for (std::size_t column = 0; column < width(); ++column) {
    const std::string_view type = type_in(column, {});
    const double share = share_of_nodes(column);
    merits.emplace_back(known_name(header_[column], TableKind::kEdges).role == role ||
                            (!type.empty() && type == finder_.type_at(end)),
                        share > 0, is_named_as_ids(column), share);
  }
  return static_cast<std::size_t>(std::ranges::max_element(merits) - merits.begin());
}

std::optional<std::size_t> IdTable::relation_column(std::size_t sources, RelationNames& names) const {
  for (std::size_t column = 0; column < width(); ++column) {
    // A node table's "type" is no relation.
    const std::string& name = header(column);
    if (known_name(name, TableKind::kEdges).role == Role::kRelation && plain_name(name) != "type")
      return column;
  }
  const std::vector<std::size_t> sampled = sampled_rows();
  for (std::size_t column = 0; column < width(); ++column) {
    const auto has_relation = [&](std::size_t row) {
      return !cell(row, column).empty() && names.find(cell(row, column));
    };
    if (column != sources && std::ranges::any_of(sampled, has_relation)) return column;
  }
  return std::nullopt;
}

std::optional<Ends> IdTable::pair_columns() const {
  if (width() == 1) return std::nullopt;
  if (const std::vector<Ends> named = named_ends(header_); !named.empty()) return named.front();
  const std::vector<std::size_t> sampled = sampled_rows();
  std::vector<std::size_t> found;
  for (std::size_t column = 0; column < width() && found.size() < 2; ++column) {
    const bool named = is_named_as_ids(column);
    if (share_of_nodes(column) <= (named || !has_header_ ? 0 : 0.5)) continue;
    const auto repeats_first = [&](std::size_t row) {
      const NodeIndex node = finder_.find(cell(row, column), type_in(column, {}));
      return node != kNoNode && node == finder_.find(cell(row, found[0]), type_in(found[0], {}));
    };
    // A column of titles says again what the ids say.
    if (!found.empty() && 2 * std::ranges::count_if(sampled, repeats_first) > std::ssize(sampled)) continue;
    found.push_back(column);
  }
  if (found.size() < 2) return std::nullopt;
  for (const std::size_t column : found) {
    if (!has_header_ || is_named_as_ids(column) || !is_numeric(cell(0, column))) continue;
    throw InputError(
        fmt::format("{}: the numbers in {} may or may not be ids; call the columns of pairs source and "
                    "target, and keep only the one column of a list",
                    name_, shown(header_[column])));
  }
  return Ends{found[0], found[1]};
}

}  // namespace amble
