#include "io/graph/node_plan.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <numeric>

#include "base/compose.h"
#include "io/graph/column_profile.h"
#include "io/graph/feature_plan.h"
#include "io/graph/roles.h"

namespace amble {
namespace {

bool has_word_counts(const Layout& layout) {
  if (layout.width < 4) return false;
  return std::ranges::all_of(layout.sample, [&](const SampleRow& row) {
    return row.cells.size() == layout.width &&
           std::ranges::all_of(std::span(row.cells).subspan(1, layout.width - 2), is_numeric);
  });
}

NodePlan plan_word_counts(std::size_t width, NodeUse use) {
  if (use == NodeUse::kLabels) return {.label = width - 1};
  NodePlan plan{.text = std::vector<std::size_t>(width - 2), .word_counts = true};
  std::iota(plan.text.begin(), plan.text.end(), 1);
  return plan;
}

bool has_role_name(const Roles& roles, std::size_t column, Role role) {
  return known_name(roles.name(column), TableKind::kNodes).role == role;
}

void guess_label(Roles& roles, std::size_t column, ReadReport& report) {
  roles.assign(column, Role::kLabel);
  report.guesses.emplace_back(
      fmt::format("{} of {} holds labels", roles.describe(column), roles.table().name()));
}

/// Without a header there is one well-known shape besides LINQS: an id and its label.
void assign_unnamed(Roles& roles, ReadReport& report) {
  const TableSource& table = roles.table();
  const std::vector<std::size_t> free = roles.free_columns();
  if (free.empty() || table.options().columns) return;
  const bool sentences = std::ranges::any_of(table.layout().sample, [&](const SampleRow& row) {
    return std::ranges::count(row.cell(free[0]), ' ') >= 3 &&
           row.cell(free[0]).find(',') == std::string_view::npos;
  });
  if (free.size() > 1 || sentences) {
    throw table.error(
        compose("no header says what the columns are; name them with {}, such as node,text or "
                "node,type,label",
                mention("node_columns")));
  }
  guess_label(roles, free[0], report);
}

void assign_id(Roles& roles) {
  if (roles.find(Role::kNode)) return;
  const TableSource& table = roles.table();
  std::vector<std::size_t> free = roles.free_columns();
  // "name" is the id only where no other column comes first, as in "user_id,name".
  if (std::ranges::any_of(free, [&](std::size_t column) {
        return has_role_name(roles, column, Role::kNode) && !bare_name(roles.name(column)).ends_with("name");
      })) {
    return roles.assign_by_name(Role::kNode);
  }
  // The index of pandas or R holds the ids if it holds words, or if nothing else does.
  const ColumnProfile first(table.layout().sample, 0);
  if (free.empty() || (roles.is_free(0) && first.filled > 0 && !first.numeric))
    free = roles.find_all(Role::kNone);
  if (free.empty())
    throw table.error(compose("no column holds the nodes' ids; name it with {}", mention("node_columns")));
  if (const std::vector<Ends> ends = named_ends(roles.names());
      !ends.empty() && ends[0].source == free.front()) {
    throw table.error(
        compose("the columns {} and {} look like those of links; give the node table as {}, or name its "
                "ids with {}",
                roles.describe(ends[0].source), roles.describe(ends[0].target), mention("nodes"),
                mention("node_columns", "node=NAME")));
  }
  roles.assign(free.front(), Role::kNode);
}

/// Gephi's "Label" holds names, which are all different, and its "modularity_class" the classes.
void pass_over_names(Roles& roles, ReadReport& report) {
  const Sample sample = roles.table().layout().sample;
  const std::optional<std::size_t> label = roles.find(Role::kLabel);
  if (!label || !ColumnProfile(sample, *label).unique()) return;
  std::vector<std::size_t> classes = roles.free_columns();
  std::erase_if(classes, [&](std::size_t column) {
    const ColumnProfile held(sample, column);
    return !suggests(roles.name(column), Topic::kClass) || held.distinct() == held.filled;
  });
  if (classes.size() != 1) return;
  roles.assign(*label, Role::kNone);
  guess_label(roles, classes[0], report);
}

/// "title", "name", or what "movie_title" is to "movieId". A title may be a part of the text too.
std::optional<std::size_t> assign_title(Roles& roles, std::size_t id) {
  std::vector<std::size_t> columns = roles.find_all(Role::kText);
  if (!roles.listed_by_user()) std::ranges::copy(roles.free_columns(), std::back_inserter(columns));
  for (const std::string word : {"title", "name"}) {
    for (const std::size_t column : columns) {
      const std::string name = bare_name(roles.name(column));
      if (name != word && !(name.ends_with(word) && is_display_name(name, roles.name(id)))) continue;
      if (roles.is_free(column)) roles.assign(column, Role::kIgnored);
      return column;
    }
  }
  return std::nullopt;
}

}  // namespace

NodePlan plan_nodes(const TableSource& table, NodeUse use, ReadReport& report, FeatureChoice* features) {
  const Layout& layout = table.layout();
  const bool for_labels = use == NodeUse::kLabels;
  report.guesses.insert(report.guesses.end(), layout.guesses.begin(), layout.guesses.end());
  if (layout.sample.empty() && layout.names.empty())
    throw table.error("there are no nodes in it that can be read; check the file");
  if (layout.names.empty() && !table.options().columns && has_word_counts(layout)) {
    report.guesses.emplace_back(fmt::format("{} holds an id, word counts and a label", table.name()));
    return plan_word_counts(layout.width, use);
  }
  Roles roles(table);
  const bool label_given = roles.find(Role::kLabel).has_value();
  for (const Role role : {Role::kType, Role::kText}) roles.assign_by_name(role);
  if (for_labels) roles.assign_by_name(Role::kLabel);
  for (const std::size_t column : roles.free_columns()) {
    if (!for_labels && has_role_name(roles, column, Role::kLabel)) roles.assign(column, Role::kLabel);
  }
  assign_id(roles);
  if (layout.names.empty()) assign_unnamed(roles, report);
  if (for_labels && !label_given) pass_over_names(roles, report);
  if (const auto free = roles.free_columns(); for_labels && !roles.find(Role::kLabel) && free.size() == 1) {
    if (features == nullptr || !features->is_known(roles.name(free[0]))) guess_label(roles, free[0], report);
  }
  const std::size_t id = *roles.find(Role::kNode);
  NodePlan plan{.id = id,
                .type = roles.find(Role::kType),
                .label = for_labels ? roles.find(Role::kLabel) : std::nullopt,
                .text = for_labels ? std::vector<std::size_t>() : roles.find_all(Role::kText),
                .id_name = absl::AsciiStrToLower(type_name(roles.name(id))),
                .label_given = label_given};
  if (!for_labels) plan.title = assign_title(roles, id);
  if (!for_labels && features != nullptr) features->choose(roles, plan, report);
  roles.report_unused(report.unused_columns);
  return plan;
}

}  // namespace amble
