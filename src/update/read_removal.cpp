// A list of nodes and a table of links may look alike, and to take links for nodes would lose data. So a
// table of several columns removes nodes only if its header says so, and a cell never stands for a node by a
// guess.

#include <absl/strings/match.h>
#include <fmt/format.h>

#include <algorithm>

#include "amble/error.h"
#include "amble/update.h"
#include "base/shown.h"
#include "serve/id_table.h"
#include "update/link_columns.h"

namespace amble {
namespace {

class RemovalReader {
 public:
  RemovalReader(const NodeFinder& finder, const IdTable& table, Removal& removal)
      : finder_(finder), graph_(finder.graph()), table_(table), removal_(removal) {}

  void read(const ReadOptions& options) {
    std::vector<std::size_t> filled;
    for (std::size_t column = 0; column < table_.width(); ++column) {
      if (is_filled(column) && !is_row_number(column)) filled.push_back(column);
    }
    if (filled.empty()) return;
    LinkColumns links(finder_, table_, options);
    if (const std::optional<Ends> named = links.named_ends()) return read_links(*named, links);
    // Other columns of a list may tell of its nodes, or of the requests.
    if (filled.size() > 1) std::erase_if(filled, [&](std::size_t column) { return describes_a_row(column); });
    if (filled.size() == 1 && !has_other_end(filled[0])) return read_nodes(filled[0]);
    const auto own =
        std::ranges::find(filled, "node", [&](std::size_t at) { return plain_name(table_.header(at)); });
    if (own != filled.end() && !table_.pair_columns()) return read_nodes(*own);
    if (own != filled.end()) throw links.unclear();
    read_links(links.only_plausible_ends(), links);
  }

 private:
  bool is_filled(std::size_t column) const {
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      if (!table_.cell(row, column).empty()) return true;
    }
    return false;
  }

  /// A column of ids beside this one that is empty, or that holds nodes under a name such as "title".
  bool has_other_end(std::size_t own) const {
    for (std::size_t column = 0; column < table_.width(); ++column) {
      if (column == own || !table_.has_header() || is_row_number(column)) continue;
      if (!is_filled(column) && table_.is_named_as_ids(column)) return true;
      const std::string_view cell = table_.cell(0, column);
      const NodeIndex node = is_numeric(cell) ? kNoNode : node_of(cell, {});
      if (node != kNoNode && cell != table_.cell(0, own)) return true;
    }
    return false;
  }

  bool is_row_number(std::size_t column) const {
    const std::string& name = table_.header(column);
    return column == 0 && table_.width() > 1 && table_.has_header() &&
           (name.empty() || suggests(name, Topic::kIndex)) && is_numeric(table_.cell(0, column));
  }

  bool describes_a_row(std::size_t column) const {
    const std::string& name = table_.header(column);
    const Role role = known_name(name, TableKind::kNodes).role;
    if (!table_.type_in(column, {}).empty()) return false;
    return (role != Role::kNone && role != Role::kNode) || suggests(name, Topic::kTime) ||
           suggests(name, Topic::kNote);
  }

  /// Unlike a question, a removal takes no title, since that of one node may be the id of another that is
  /// gone.
  NodeIndex node_of(std::string_view cell, std::string_view type) const {
    const NodeIndex node = finder_.find(cell, type);
    const bool by_title = node != kNoNode && !graph_.titles.empty() && graph_.ids[node] != cell &&
                          !graph_.ids[node].ends_with(fmt::format(":{}", cell)) &&
                          absl::EqualsIgnoreCase(std::string(graph_.titles[node]), std::string(cell));
    return by_title ? kNoNode : node;
  }

  /// Also of a node that only the change has. With `strict`, a bare id is of this type or of none.
  std::string id_of(std::string_view cell, std::string_view type, bool strict) const {
    const std::string prefix = type.empty() ? "" : fmt::format("{}:", type);
    const NodeIndex node = node_of(cell, type);
    if (node != kNoNode && (!strict || graph_.ids[node] == cell || graph_.ids[node].starts_with(prefix)))
      return std::string(graph_.ids[node]);
    const std::size_t colon = cell.find(':');
    const bool has_prefix =
        colon != std::string_view::npos && !finder_.type_of_column(cell.substr(0, colon)).empty();
    return (has_prefix ? "" : prefix) + std::string(cell);
  }

  /// User 7 may be gone already, and item 7 must not go in its place.
  void refuse_bare_id(std::string_view cell) const {
    const NodeIndex only = node_of(cell, {});
    if (only != kNoNode && (!is_numeric(cell) || graph_.ids[only].find(':') == std::string_view::npos))
      return;
    for (const std::string& type : graph_.type_names) {
      const NodeIndex node = node_of(cell, finder_.type_of_column(type));
      if (node == kNoNode) continue;
      throw InputError(
          fmt::format("{}: nothing says which type {} has; write it as in {}, or call the column {}",
                      table_.name(), shown(cell), shown(graph_.ids[node]), shown(type)));
    }
  }

  void read_nodes(std::size_t column) {
    std::optional<std::size_t> types;
    for (std::size_t at = 0; at < table_.width(); ++at) {
      if (known_name(table_.header(at), TableKind::kNodes).role == Role::kType) types = at;
    }
    const std::string_view usual = table_.type_in(column, {});
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      const std::string_view cell = table_.cell(row, column);
      if (cell.empty() || cell == table_.header(column)) continue;
      const std::string_view type = types ? finder_.type_of_column(table_.cell(row, *types)) : usual;
      if (type.empty()) refuse_bare_id(cell);
      removal_.nodes.push_back(id_of(cell, type, true));
    }
  }

  void read_links(Ends ends, const LinkColumns& links) {
    const std::optional<std::size_t> relations = links.relation_column(ends);
    const std::string_view source_type = table_.type_in(ends.source, finder_.type_at(End::kSource));
    const std::string_view target_type = table_.type_in(ends.target, finder_.type_at(End::kTarget));
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      const std::string_view source = table_.cell(row, ends.source);
      const std::string_view target = table_.cell(row, ends.target);
      if ((source.empty() && target.empty()) || (table_.has_header() && source == table_.header(ends.source)))
        continue;
      removal_.links.push_back({id_of(source, source_type, false), id_of(target, target_type, false),
                                std::string(relations ? table_.cell(row, *relations) : "")});
    }
  }

  const NodeFinder& finder_;
  const Graph& graph_;
  const IdTable& table_;
  Removal& removal_;
};

}  // namespace

Removal read_removal(const Graph& known, const Inputs& tables, const ReadOptions& options,
                     const Control& control) {
  Removal removal;
  if (tables.empty()) return removal;
  const NodeFinder finder(known);
  for (const Input& input : tables) {
    const IdTable table(finder, input, options, control);
    RemovalReader(finder, table, removal).read(options);
  }
  return removal;
}

}  // namespace amble
