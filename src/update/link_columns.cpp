#include "update/link_columns.h"

#include <algorithm>
#include <ranges>

#include "base/compose.h"
#include "io/graph/edge_ends.h"

namespace amble {
namespace {

/// The option `columns` also serves the new links, so it spares a table that is plain without it.
bool is_plain(const IdTable& table) {
  const std::string first = plain_name(table.header(0));
  return table.width() == 1 || first == "node" ||
         (first == "source" && plain_name(table.header(1)) == "target");
}

std::unique_ptr<TableSource> as_edge_table(const IdTable& table, const ReadOptions& options) {
  Table view = {.name = table.name(), .rows = table.rows()};
  for (std::size_t column = 0; column < table.width(); ++column) {
    const auto fill = [&table, column](std::uint64_t row, std::span<Cell> cells) {
      for (Cell& cell : cells) cell = table.cell(row++, column);
    };
    view.columns.push_back({table.header(column), fill});
  }
  return memory_table(std::move(view), {.columns = is_plain(table) ? std::nullopt : options.columns});
}

}  // namespace

LinkColumns::LinkColumns(const NodeFinder& finder, const IdTable& table, const ReadOptions& options)
    : finder_(finder), table_(table), source_(as_edge_table(table, options)), columns_(*source_, false) {}

InputError LinkColumns::unclear() const {
  return source_->error(
      compose("it is not clear whether this lists nodes or links to remove, or in which columns; {}. For "
              "nodes, keep only their column, with one on each line. For links, call two columns source and "
              "target, or name them with {}",
              columns_.listing(), mention("columns", "source=NAME,target=NAME")));
}

std::optional<Ends> LinkColumns::named_ends() const {
  const FoundEnds found = find_ends(columns_);
  if (found.named && found.certain) return found.ends;
  if (found.named) throw unclear();
  return std::nullopt;
}

Ends LinkColumns::only_plausible_ends() {
  if (!table_.has_header()) return ends_without_header();
  std::vector<std::size_t> typed = columns_.possible_ends();
  std::erase_if(typed, [&](std::size_t column) { return table_.type_in(column, {}).empty(); });
  if (typed.size() == 2 && table_.type_in(typed[0], {}) != table_.type_in(typed[1], {}))
    return {typed[0], typed[1]};
  columns_.assign_by_name(Role::kWeight);
  for (const std::size_t column : columns_.free_columns()) {
    const bool other = columns_.suggests(column, Topic::kAmount) && table_.header(column) != "0";
    const bool ids = table_.is_named_as_ids(column) && !columns_.suggests(column, Topic::kCategory);
    if (other || (!ids && !holds_node(column))) columns_.assign(column, Role::kIgnored);
  }
  const auto [ends, certain, named] = find_ends(columns_);
  if (!certain || may_be_row_key(ends.source, ends) || may_be_row_key(ends.target, ends)) throw unclear();
  for (const std::size_t end : {ends.source, ends.target}) {
    // Ages and counts look like the ids of a numbered network.
    if (!table_.is_named_as_ids(end) && !table_.pair_columns()) throw unclear();
  }
  return ends;
}

Ends LinkColumns::ends_without_header() const {
  const std::optional<Ends> ends = table_.pair_columns();
  if (!ends) throw unclear();
  // One past the width, where a longer row goes on.
  for (std::size_t column = 0; column <= table_.width(); ++column) {
    if (column == ends->source || column == ends->target) continue;
    const bool stray = column < table_.width() && holds_words(column) && finder_.graph().relations.empty();
    if (stray || holds_node(column)) throw unclear();
  }
  return *ends;
}

bool LinkColumns::holds_node(std::size_t column) const {
  return std::ranges::any_of(std::views::iota(std::size_t{0}, table_.rows()), [&](std::size_t row) {
    const auto is_at = [&](End end) {
      return finder_.find(table_.cell(row, column), finder_.type_at(end)) != kNoNode;
    };
    return is_at(End::kSource) || is_at(End::kTarget);
  });
}

bool LinkColumns::holds_words(std::size_t column) const {
  return !columns_.is_time(column) &&
         std::ranges::any_of(columns_.profile(column).values, [](std::string_view cell) {
           return !is_numeric(cell) && !is_missing_number(cell) && !is_attribute_dictionary(cell);
         });
}

bool LinkColumns::are_mostly_links(Ends ends) const {
  const auto node_at = [&](std::size_t row, std::size_t column, End end) {
    return finder_.find(table_.cell(row, column), table_.type_in(column, finder_.type_at(end)));
  };
  const std::vector<std::size_t> rows = table_.sampled_rows();
  const auto links = std::ranges::count_if(rows, [&](std::size_t row) {
    const NodeIndex source = node_at(row, ends.source, End::kSource);
    return source != kNoNode && std::ranges::binary_search(finder_.graph().neighbours(source),
                                                           node_at(row, ends.target, End::kTarget));
  });
  return 2 * links > std::ssize(rows);
}

/// As in "request_id,user_id", which lists users.
bool LinkColumns::may_be_row_key(std::size_t column, Ends ends) const {
  if (!columns_.profile(column).unique() || !table_.type_in(column, {}).empty()) return false;
  if (!columns_.profile(column).numeric)
    return !holds_node(column) && holds_node(column == ends.source ? ends.target : ends.source);
  if (columns_.suggests(column, Topic::kEntity)) return !are_mostly_links(ends);
  return columns_.suggests(column, Topic::kId) || columns_.suggests(column, Topic::kRowKey);
}

std::optional<std::size_t> LinkColumns::relation_column(Ends ends) const {
  const Graph& graph = finder_.graph();
  if (const auto given = columns_.find(Role::kRelation); given || columns_.listed_by_user()) return given;
  RelationNames names(graph);
  const std::optional<std::size_t> known = table_.relation_column(ends.source, names);
  if ((known && known != ends.target) || graph.relations.empty()) return known;
  // No cell names a relation of the model, and yet the rows may be about one that it lacks.
  std::optional<std::size_t> doubtful;
  for (std::size_t column = 0; column < table_.width(); ++column) {
    if (column == ends.source || column == ends.target) continue;
    const std::string& name = table_.header(column);
    if (known_name(name, TableKind::kEdges).role == Role::kRelation || suggests(name, Topic::kCategory))
      return column;
    if (!holds_words(column)) continue;
    if (!table_.has_header()) return column;
    if (!is_column_name(name, TableKind::kNodes) && !names_one_of_two(name)) doubtful = column;
  }
  if (!doubtful || std::ranges::count(graph.relations, false, &Relation::added) < 2) return std::nullopt;
  throw source_->error(compose("{} may or may not hold relations; call that column relation, or leave it out",
                               columns_.describe(*doubtful)));
}

}  // namespace amble
