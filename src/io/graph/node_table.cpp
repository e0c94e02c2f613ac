#include "io/graph/node_table.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>

#include "io/graph/edge_table.h"
#include "io/graph/roles.h"

namespace amble {
namespace {

struct NodePlan {
  /// The id first; then the type, the label and the text where the table has them.
  std::vector<std::size_t> columns;
  bool has_type = false;
  bool has_label = false;
  /// LINQS .content: the text is a column of counts for each word.
  bool word_counts = false;
  std::string id_name;
};

struct ParsedNodes {
  StringList ids, types, labels, texts;
  std::vector<std::uint64_t> places;
};

bool has_word_counts(const Layout& layout) {
  if (layout.width < 4) return false;
  return std::ranges::all_of(layout.sample, [&](const SampleRow& row) {
    return row.cells.size() == layout.width &&
           std::ranges::all_of(std::span(row.cells).subspan(1, layout.width - 2), is_numeric);
  });
}

/// Without a header there is one well-known shape besides LINQS: an id and its label.
void assign_unnamed(const TableSource& table, Roles& roles, ReadReport& report) {
  const std::vector<std::size_t> free = roles.free_columns();
  if (free.empty() || table.options().columns) return;
  const bool sentences = std::ranges::any_of(table.layout().sample, [&](const SampleRow& row) {
    return std::ranges::count(row.cell(free[0]), ' ') >= 3 &&
           row.cell(free[0]).find(',') == std::string_view::npos;
  });
  if (free.size() > 1 || sentences) {
    throw InputError(
        fmt::format("{}: no header says what the columns are; name them with --node-columns, "
                    "such as node,text or node,type,label",
                    table.name()));
  }
  roles.assign(free[0], Role::kLabel);
  report.guesses.push_back(fmt::format("{} of {} holds labels", roles.describe(free[0]), table.name()));
}

void assign_id(const TableSource& table, Roles& roles) {
  if (roles.find(Role::kNode)) return;
  std::vector<std::size_t> free = roles.free_columns();
  // "name" is the id only where no other column comes first, as in "user_id,name".
  const bool named = std::ranges::any_of(free, [&](std::size_t column) {
    return known_name(roles.name(column), TableKind::kNodes).role == Role::kNode &&
           !plain_name(roles.name(column)).ends_with("name");
  });
  // A DataFrame's index may be the ids themselves.
  if (free.empty()) free = roles.find_all(Role::kNone);
  if (free.empty()) {
    throw InputError(
        fmt::format("{}: no column holds the nodes' ids; name it with --node-columns", table.name()));
  }
  if (const auto ends = named_ends(roles.names()); !named && ends && ends->first == free.front()) {
    throw InputError(
        fmt::format("{}: the columns {} and {} look like those of links; give the node table as "
                    "--nodes, or name its ids with --node-columns node=NAME",
                    table.name(), roles.describe(ends->first), roles.describe(ends->second)));
  }
  if (named) roles.assign_by_name(Role::kNode);
  if (!named) roles.assign(free.front(), Role::kNode);
}

NodePlan plan_nodes(const TableSource& table, bool for_labels, ReadReport& report) {
  const Layout& layout = table.layout();
  report.guesses.insert(report.guesses.end(), layout.guesses.begin(), layout.guesses.end());
  if (layout.sample.empty() && layout.names.empty()) {
    throw InputError(
        fmt::format("{}: there are no nodes in it that can be read; check the file", table.name()));
  }
  if (layout.names.empty() && !table.options().columns && has_word_counts(layout)) {
    report.guesses.push_back(fmt::format("{} holds an id, word counts and a label", table.name()));
    NodePlan plan{.columns = {0}, .has_label = for_labels, .word_counts = !for_labels};
    if (for_labels) plan.columns.push_back(layout.width - 1);
    for (std::size_t column = 1; !for_labels && column + 1 < layout.width; ++column)
      plan.columns.push_back(column);
    return plan;
  }
  Roles roles(table);
  for (const Role role : {Role::kType, Role::kText}) roles.assign_by_name(role);
  if (for_labels) roles.assign_by_name(Role::kLabel);
  for (const std::size_t column : roles.free_columns()) {
    const bool is_label = known_name(roles.name(column), TableKind::kNodes).role == Role::kLabel;
    if (is_label && !for_labels) roles.assign(column, Role::kLabel);
  }
  assign_id(table, roles);
  if (layout.names.empty()) assign_unnamed(table, roles, report);
  if (const auto free = roles.free_columns(); for_labels && !roles.find(Role::kLabel) && free.size() == 1) {
    roles.assign(free[0], Role::kLabel);
    report.guesses.push_back(fmt::format("{} of {} holds labels", roles.describe(free[0]), table.name()));
  }
  roles.report_unused(report.unused_columns);

  NodePlan plan{.has_type = roles.find(Role::kType).has_value(),
                .has_label = for_labels && roles.find(Role::kLabel),
                .id_name = absl::AsciiStrToLower(roles.name(*roles.find(Role::kNode)))};
  for (const Role role : {Role::kNode, Role::kType, for_labels ? Role::kLabel : Role::kText}) {
    for (const std::size_t column : roles.find_all(role)) plan.columns.push_back(column);
  }
  return plan;
}

/// Appends "w12" as often as the cell says.
void append_word(std::string& text, std::size_t word, std::string_view cell) {
  constexpr double kMaxCount = 1000;
  if (cell == "0") return;
  const double count = parse_number(cell).value_or(-1);
  if (!(count >= 0 && count <= kMaxCount) || count != static_cast<int>(count)) {
    throw InputError(
        fmt::format("{} is no count of a word, from 0 to {}; if these are not word counts, name "
                    "the columns with --node-columns",
                    shown(cell), kMaxCount));
  }
  for (int repeat = 0; repeat < count; ++repeat) text += fmt::format("w{} ", word);
}

/// Which side of a bipartite graph a row is on: by its id's prefix, its type or the name of the id column.
const std::string& side_of(std::span<const std::string> sides, std::string_view id, std::string_view type,
                           const NodePlan& plan) {
  const auto stem = [](std::string_view name) {
    const std::string plain = plain_name(name);
    return plain.ends_with("_id") ? plain.substr(0, plain.size() - 3) : plain;
  };
  auto side =
      std::ranges::find_if(sides, [&](const std::string& name) { return id.starts_with(name + ":"); });
  if (side == sides.end() && !type.empty()) side = std::ranges::find(sides, stem(type), stem);
  if (side == sides.end()) side = std::ranges::find(sides, stem(plan.id_name), stem);
  if (side != sides.end()) return *side;
  throw InputError(
      fmt::format("nothing says whether {} is a {} or a {}; write it as {}, or add a type column", shown(id),
                  shown(sides[0]), shown(sides[1]), shown(sides[0] + ":" + std::string(id))));
}

/// `side` gives a row's side in a bipartite graph from its id and type, or nothing.
template <class Side, class Commit>
void read_rows(TableSource& table, const NodePlan& plan, const Control& control, Side side, Commit commit) {
  const auto parse = [&](const Batch& batch) {
    ParsedNodes parsed{.places = batch.places};
    std::array<NumberText, 3> buffers{};
    std::string text;
    table.for_each_row(batch.places, [&](std::size_t row) {
      std::size_t next = 0;
      const std::string_view id = text_of(batch.columns[next++][row], buffers[0]);
      const std::string_view type = plan.has_type ? text_of(batch.columns[next++][row], buffers[1]) : "";
      check_id(id);
      const std::string its_side = side(id, type);
      const bool bare = !its_side.empty() && !id.starts_with(its_side + ":");
      parsed.ids.push_back(bare ? fmt::format("{}:{}", its_side, id) : id);
      parsed.types.push_back(type.empty() || bare ? std::string_view(its_side) : type);
      if (plan.has_label) parsed.labels.push_back(text_of(batch.columns[next++][row], buffers[2]));
      text.clear();
      for (; next < batch.columns.size(); ++next) {
        const std::string_view cell = text_of(batch.columns[next][row], buffers[2]);
        if (plan.word_counts) append_word(text, next - 1, cell);
        if (!plan.word_counts && !cell.empty()) text.append(text.empty() ? "" : " ").append(cell);
      }
      parsed.texts.push_back(text);
    });
    return parsed;
  };
  table.read<ParsedNodes>(plan.columns, control, parse, commit);
}

void add_labels(std::string_view cell, IdIndex& names, std::vector<std::uint32_t>& labels) {
  for (const absl::string_view part : absl::StrSplit(absl::string_view(cell.data(), cell.size()), ',')) {
    const absl::string_view name = absl::StripAsciiWhitespace(part);
    if (name.empty()) continue;
    const std::uint32_t label = names.add({name.data(), name.size()});
    if (std::ranges::find(labels, label) == labels.end()) labels.push_back(label);
  }
}

}  // namespace

void read_node_table(TableSource& table, std::span<const std::string> sides, Draft& draft,
                     const Control& control) {
  const NodePlan plan = plan_nodes(table, false, draft.report);
  draft.report.id_columns.back() = plan.columns.front();
  const auto side = [&](std::string_view id, std::string_view type) {
    return sides.empty() ? std::string() : side_of(sides, id, type, plan);
  };
  read_rows(table, plan, control, side, [&](const ParsedNodes& parsed) {
    const std::vector<NodeIndex> nodes = draft.ids.add_all(parsed.ids);
    table.for_each_row(parsed.places, [&](std::size_t row) {
      draft.set_type(nodes[row], parsed.types[row]);
      draft.add_text(nodes[row], parsed.texts[row]);
    });
  });
}

Labels read_label_table(TableSource& table, bool bipartite, const Control& control) {
  ReadReport report;
  const NodePlan plan = plan_nodes(table, true, report);
  Labels labels{.guesses = std::move(report.guesses)};
  IdIndex ids;
  IdIndex names;
  const auto side = [&](std::string_view id, std::string_view type) {
    if (!bipartite || id.find(':') != std::string_view::npos) return std::string();
    return type.empty() ? plan.id_name : absl::AsciiStrToLower(std::string(type));
  };
  std::uint64_t uses_of_first_label = 0;
  read_rows(table, plan, control, side, [&](const ParsedNodes& parsed) {
    for (std::size_t row = 0; row < parsed.labels.size(); ++row) {
      if (parsed.labels[row].find_first_not_of(", \t\n\v\f\r") == std::string_view::npos) continue;
      const NodeIndex node = ids.add(parsed.ids[row]);
      labels.of_node.resize(ids.size());
      add_labels(parsed.labels[row], names, labels.of_node[node]);
      uses_of_first_label += static_cast<std::uint64_t>(std::ranges::count(labels.of_node[node], 0));
    }
  });
  if (ids.size() == 0) {
    throw InputError(fmt::format("{}: no node has a label; name their column with --node-columns label=NAME",
                                 table.name()));
  }
  if (table.layout().header_in_doubt && uses_of_first_label == 1) throw header_in_doubt(table);
  labels.ids = ids.release();
  labels.names = names.to_vector();
  return labels;
}

}  // namespace amble
