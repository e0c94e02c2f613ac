#include "io/graph/edge_plan.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "io/graph/roles.h"

namespace amble {
namespace {

/// What the comments of SNAP's and KONECT's files declare.
struct Declared {
  bool directed = false;
  bool bipartite = false;
  bool weights = false;
};

Declared declared_in(const Layout& layout) {
  if (layout.comments.empty()) return {};
  const std::string first = plain_name(layout.comments.front());
  const bool konect = layout.comments.front().starts_with('%') && std::ranges::count(first, '_') == 1;
  return {.directed = first.starts_with("directed_") || (konect && first.starts_with("asym_")),
          .bipartite = konect && first.starts_with("bip_"),
          .weights = konect &&
                     (first.starts_with("sym_") || first.starts_with("asym_") || first.starts_with("bip_"))};
}

std::set<std::string> values_of(Sample rows, std::size_t column) {
  std::set<std::string> values;
  for (const SampleRow& row : rows) values.emplace(row.cell(column));
  return values;
}

class EdgePlanner {
 public:
  EdgePlanner(const TableSource& table, const ReadOptions& options, ReadReport& report)
      : table_(table),
        layout_(table.layout()),
        options_(options),
        report_(report),
        roles_(table),
        declared_(declared_in(layout_)) {}

  EdgePlan plan(std::string_view extra_column) && {
    if (!extra_column.empty()) plan_.extra = roles_.column_called(extra_column);
    if (!options_.columns && options_.header != false) refuse_node_table();
    plan_.directed = declared_.directed;
    roles_.assign_by_name(Role::kWeight);
    roles_.assign_by_name(Role::kRelation);
    find_ends();
    if (layout_.names.empty() && !roles_.listed_by_user()) judge_third_column();
    plan_.weight = roles_.find(Role::kWeight);
    plan_.relation = roles_.find(Role::kRelation);
    take_direction_column();
    if (options_.min_weight && !plan_.weight) {
      throw error("--min-weight needs a column of weights; name it with --columns");
    }
    find_sides();
    roles_.report_unused(report_.unused_columns);
    return std::move(plan_);
  }

 private:
  InputError error(std::string_view problem) const {
    return InputError{fmt::format("{}: {}", table_.name(), problem)};
  }

  void refuse_node_table() const {
    // A node table's names are not known as a header of links.
    const auto& first =
        layout_.names.empty() && !layout_.sample.empty() ? layout_.sample[0].cells : layout_.names;
    if (!describe_nodes(first)) return;
    throw error(
        fmt::format("the columns {} and {} look like those of a node table or of vectors, not of links; "
                    "give a node table as --nodes, or name the ends with --columns",
                    shown(first[0]), shown(first[1])));
  }

  void find_ends() {
    const bool given = roles_.find(Role::kSource) || roles_.find(Role::kTarget);
    const auto ends = named_ends(roles_.names());
    const std::vector<std::size_t> free = roles_.free_columns();
    if (!given && ends &&
        std::ranges::count(free, ends->first) + std::ranges::count(free, ends->second) == 2) {
      roles_.assign(ends->first, Role::kSource);
      roles_.assign(ends->second, Role::kTarget);
    } else if (!roles_.find(Role::kSource) || !roles_.find(Role::kTarget)) {
      take_first_columns(free);
    }
    plan_.source = *roles_.find(Role::kSource);
    plan_.target = *roles_.find(Role::kTarget);
  }

  void take_first_columns(const std::vector<std::size_t>& free) {
    if (free.size() >= 3 && plain_name(roles_.name(free[0])) == "id" &&
        counts_rows(layout_.sample, free[0])) {
      throw error(
          fmt::format("the column {} may number the rows or be an end; name the ends with --columns "
                      "source=NAME,target=NAME",
                      roles_.describe(free[0])));
    }
    auto next = free.begin();
    for (const Role role : {Role::kSource, Role::kTarget}) {
      if (roles_.find(role)) continue;
      if (next == free.end()) {
        throw error(
            "a link needs a source and a target, and there are not two columns for them; check the "
            "file, or give --delimiter or --columns");
      }
      roles_.assign(*next++, role);
    }
    if (layout_.names.empty()) return;
    report_.guesses.push_back(fmt::format("links run from {} to {}",
                                          roles_.describe(*roles_.find(Role::kSource)),
                                          roles_.describe(*roles_.find(Role::kTarget))));
  }

  void judge_third_column() {
    const std::vector<std::size_t> free = roles_.free_columns();
    if (free.empty() || free.front() != plan_.target + 1 || free.front() == plan_.extra) return;
    const std::size_t third = free.front();
    const auto any_cell = [&](auto test) {
      return std::ranges::any_of(layout_.sample, [&](const SampleRow& row) { return test(row.cell(third)); });
    };
    if (roles_.find(Role::kWeight)) return;
    if (any_cell([](std::string_view cell) { return cell == "{}" || cell.starts_with("{'"); })) {
      roles_.assign(third, Role::kWeight);
      report_.guesses.emplace_back(
          "of NetworkX's attributes only 'weight' is used, and is 1 where it is missing");
    } else if (any_cell(is_numeric)) {
      roles_.assign(third, Role::kWeight);
      plan_.weight_in_doubt = !declared_.weights;
      report_.guesses.push_back(fmt::format("{} holds the weights", roles_.describe(third)));
    }
    if (!options_.columns && !declared_.weights) refuse_relation_in_middle(third);
  }

  /// Knowledge graphs are written head, relation, tail.
  void refuse_relation_in_middle(std::size_t third) const {
    const std::set<std::string> heads = values_of(layout_.sample, plan_.source);
    const std::set<std::string> middles = values_of(layout_.sample, plan_.target);
    const std::set<std::string> tails = values_of(layout_.sample, third);
    const auto among_heads = [&](const std::string& value) { return heads.contains(value); };
    if (all_numeric(layout_.sample, third) &&
        !(all_numeric(layout_.sample, plan_.source) && std::ranges::none_of(middles, is_numeric) &&
          middles.size() * 4 < tails.size())) {
      return;
    }
    if (std::ranges::any_of(middles, among_heads)) return;
    if (std::ranges::none_of(tails, among_heads) && middles.size() >= tails.size()) return;
    throw error(
        "the relation may be in the second of its columns; say which is which with --columns "
        "source,relation,target or --columns source,target,relation");
  }

  /// Gephi's column "Type" says Directed or Undirected.
  void take_direction_column() {
    if (!plan_.relation || options_.columns || layout_.sample.empty()) return;
    std::set<std::string> values;
    for (const std::string& value : values_of(layout_.sample, *plan_.relation))
      values.insert(plain_name(value));
    if (values.size() != values.count("directed") + values.count("undirected")) return;
    if (values.size() == 2 && !options_.directed) {
      throw error("some links are directed and some not; choose with --directed or --no-directed");
    }
    plan_.directed = values.contains("directed");
    plan_.relation.reset();
  }

  void find_sides() {
    std::vector<std::string> names = {absl::AsciiStrToLower(roles_.name(plan_.source)),
                                      absl::AsciiStrToLower(roles_.name(plan_.target))};
    const bool unnamed = names[0].empty() || names[1].empty() || names[0] == names[1];
    if (options_.bipartite.value_or(declared_.bipartite)) {
      plan_.sides = unnamed ? std::vector<std::string>{"source", "target"} : names;
      if (!options_.bipartite) report_.guesses.emplace_back("the file says that it is bipartite");
    } else if (!options_.bipartite && !unnamed &&
               !name_same_thing(roles_.name(plan_.source), roles_.name(plan_.target))) {
      plan_.different_things = names;
    }
  }

  const TableSource& table_;
  const Layout& layout_;
  const ReadOptions& options_;
  ReadReport& report_;
  Roles roles_;
  Declared declared_;
  EdgePlan plan_;
};

}  // namespace

EdgePlan plan_edges(const TableSource& table, const ReadOptions& options, std::string_view extra_column,
                    ReadReport& report) {
  return EdgePlanner(table, options, report).plan(extra_column);
}

}  // namespace amble
