#include "io/graph/feature_plan.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "base/compose.h"
#include "graph/features.h"
#include "io/graph/column_profile.h"

namespace amble {
namespace {

Role role_by_name(const Roles& roles, std::size_t column) {
  return known_name(roles.name(column), TableKind::kNodes).role;
}

void point_out_candidates(const Roles& roles, ReadReport& report) {
  constexpr std::size_t kMostShown = 8;
  std::vector<std::string> names;
  for (const std::size_t column : roles.free_columns()) {
    const std::string& name = roles.name(column);
    const ColumnProfile held(roles.table().layout().sample, column);
    if (name.empty() || suggests(name, Topic::kId) || suggests(name, Topic::kClass) || held.distinct() < 2)
      continue;
    if (names.size() < kMostShown && (held.numeric || held.distinct() < held.filled)) names.push_back(name);
  }
  if (names.empty()) return;
  report.guesses.emplace_back(
      compose("{} has columns that could be features, unless they are labels; {} uses them",
              roles.table().name(), mention("feature_columns", absl::StrJoin(names, ","))));
}

}  // namespace

FeatureChoice::FeatureChoice(std::span<const std::string> names, const Graph* known)
    : names_(names.begin(), names.end()), is_change_(known != nullptr) {
  if (known == nullptr) return;
  for (const Features& features : known->features) {
    if (has_numbered_columns(features)) continue;
    for (std::size_t column = 0; column < features.columns.size(); ++column)
      known_.insert(column_key(table_column(features.columns[column])));
  }
}

bool FeatureChoice::is_known(std::string_view column) const {
  return known_.contains(column_key(column));
}

std::vector<std::size_t> FeatureChoice::named_columns(const Roles& roles) {
  std::set<std::size_t> columns;
  for (const std::string& name : names_) {
    const std::optional<std::size_t> column = roles.find_column(name);
    if (!column) continue;
    if (column == roles.find(Role::kNode)) {
      throw roles.table().error(
          compose("{} holds the ids, and cannot be a feature; name the column of ids with {}",
                  roles.describe(*column), mention("node_columns", "node=NAME")));
    }
    found_.insert(name);
    columns.insert(*column);
  }
  seen_.insert(seen_.end(), roles.table().layout().names.begin(), roles.table().layout().names.end());
  return {columns.begin(), columns.end()};
}

bool FeatureChoice::holds_labels(const Roles& roles, std::size_t column) const {
  return role_by_name(roles, column) == Role::kLabel || label_names_.contains(plain_name(roles.name(column)));
}

void FeatureChoice::take(Roles& roles, std::span<const std::size_t> columns, NodePlan& plan,
                         ReadReport& report) const {
  std::set<std::string> distinct;
  for (const std::size_t column : columns) {
    const std::string& name = roles.name(column);
    if (!name.empty() && !distinct.insert(column_key(name)).second)
      throw roles.table().error(
          fmt::format("two columns are called {}; give each its own name", shown(name)));
    if (holds_labels(roles, column) && !is_change_) {
      report.guesses.emplace_back(fmt::format(
          "{} of {} is a feature and may hold labels; if so, scores on those labels will be too good",
          roles.describe(column), roles.table().name()));
    }
    if (roles.is_free(column)) roles.assign(column, Role::kIgnored);
    plan.feature_names.push_back(name.empty() ? fmt::to_string(plan.features.size()) : name);
    plan.features.push_back(column);
  }
}

void FeatureChoice::choose(Roles& roles, NodePlan& plan, ReadReport& report) {
  for (const std::size_t column : roles.find_all(Role::kLabel))
    label_names_.insert(plain_name(roles.name(column)));
  label_names_.erase("");
  id_names_.insert(plain_name(roles.name(plan.id)));
  id_names_.erase("");
  std::vector<std::size_t> columns = named_columns(roles);
  for (std::size_t column = 0; column < roles.names().size() && names_.empty(); ++column) {
    if (column != plan.id && is_known(roles.name(column))) columns.push_back(column);
  }
  take(roles, columns, plan, report);
  if (!is_change_) point_out_candidates(roles, report);
}

/// The column that is named as ids are or, failing that, a first column that holds ids.
std::optional<std::size_t> FeatureChoice::id_column(Roles& roles, const IdIndex& nodes) const {
  const std::vector<std::string>& names = roles.names();
  const auto as_in_nodes = std::ranges::find_if(
      names, [&](const std::string& name) { return id_names_.contains(plain_name(name)); });
  if (as_in_nodes != names.end()) return as_in_nodes - names.begin();
  roles.assign_by_name(Role::kNode);
  const std::optional<std::size_t> named = roles.find(Role::kNode);
  if (named && (named == 0 || !bare_name(names[*named]).ends_with("name"))) return named;
  if (named) roles.assign(*named, Role::kNone);
  const ColumnProfile first(roles.table().layout().sample, 0);
  if (suggests(names[0], Topic::kId)) return 0;
  if (first.fractions()) return named;
  const auto in_network =
      std::ranges::count_if(first.values, [&](std::string_view id) { return nodes.find(id) != kNoNode; });
  if (!first.numeric) return first.unique() || in_network > 0 ? 0 : named;
  const bool holds_ids =
      suggests(names[0], Topic::kEntity) ||
      (suggests(names[0], Topic::kIndex) && 2 * static_cast<std::size_t>(in_network) > first.distinct());
  return first.unique() && holds_ids ? 0 : named;
}

FeaturePlan FeatureChoice::plan_feature_table(const TableSource& table, const IdIndex& nodes,
                                              ReadReport& report) {
  const Layout& layout = table.layout();
  if (layout.width == 0) throw table.error("there are no features in it that can be read; check the file");
  if (layout.header_in_doubt)
    throw table.error(
        "its first row may be a header or data; give it a header, and call the column of ids 'node'");
  report.guesses.insert(report.guesses.end(), layout.guesses.begin(), layout.guesses.end());
  Roles roles(table);
  FeaturePlan plan;
  if (const std::optional<std::size_t> id = id_column(roles, nodes)) {
    roles.assign(*id, Role::kNode);
    roles.assign_by_name(Role::kType);
    plan = {{.id = *id,
             .type = roles.find(Role::kType),
             .id_name = absl::AsciiStrToLower(type_name(roles.name(*id)))},
            true};
    if (role_by_name(roles, *id) != Role::kNode)
      report.guesses.emplace_back(fmt::format("{} of {} holds ids", roles.describe(*id), table.name()));
  }
  std::vector<std::size_t> columns = named_columns(roles);
  if (columns.empty()) {
    columns = roles.free_columns();
    std::erase_if(columns, [&](std::size_t column) {
      if (is_known(roles.name(column))) return false;
      const bool words =
          role_by_name(roles, column) != Role::kNone && !ColumnProfile(layout.sample, column).numeric;
      return holds_labels(roles, column) || words;
    });
  }
  if (columns.empty()) {
    throw table.error(
        compose("it has no columns but ids, texts and labels; name those that are features with {}",
                mention("feature_columns")));
  }
  take(roles, columns, plan.columns, report);
  roles.report_unused(report.unused_columns);
  return plan;
}

void FeatureChoice::require_all_found() const {
  for (const std::string& name : names_) {
    if (found_.contains(name)) continue;
    throw InputError(compose("{} names {}, and no table of nodes or features has that column; {}",
                             mention("feature_columns"), shown(name),
                             seen_.empty() ? "give a table with a header as " + mention("nodes")
                                           : Message("there are " + listed(seen_))));
  }
}

}  // namespace amble
