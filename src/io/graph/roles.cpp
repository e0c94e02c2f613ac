#include "io/graph/roles.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include "base/compose.h"
#include "io/graph/column_profile.h"

namespace amble {
namespace {

bool is_skipped(const std::string& entry) {
  const std::string plain = plain_name(entry);
  return plain.empty() || plain == "skip" || plain == "ignore";
}

/// known_name() leaves this role out, since a time is used only where it is asked for.
bool is_time_role(const std::string& entry) {
  return plain_name(entry) == name_of(Role::kTime);
}

}  // namespace

Roles::Roles(const TableSource& table, bool wants_time)
    : table_(table),
      names_(table.layout().names),
      roles_(table.layout().width, Role::kNone),
      wants_time_(wants_time) {
  names_.resize(roles_.size());
  if (!table.options().columns) return;
  std::vector<std::string> entries = absl::StrSplit(*table.options().columns, ',');
  for (std::string& entry : entries) absl::StripAsciiWhitespace(&entry);
  listed_ = table.options().columns->find('=') == std::string::npos;
  if (listed_) {
    assign_list(entries);
  } else {
    for (const std::string& entry : entries) assign_pair(entry);
  }
}

InputError Roles::option_error(std::string_view problem) const {
  const bool edges = table_.options().kind == TableKind::kEdges;
  return table_.error(compose("{} {}; list the columns in order, as {}, or pick some, as {}",
                              table_.options().mention("columns"), problem,
                              edges ? "source,target,-,weight" : "node,type,-,text",
                              edges ? "weight=NAME,relation=4" : "label=NAME,text=3"));
}

void Roles::assign_pair(const std::string& entry) {
  const std::size_t equals = entry.find('=');
  const std::string name = entry.substr(0, equals);
  const TableKind kind = table_.options().kind;
  const Role role =
      kind == TableKind::kEdges && is_time_role(name) ? Role::kTime : known_name(name, kind).role;
  if (equals == std::string::npos || role == Role::kNone) {
    throw option_error(fmt::format("has {}, which does not start with a role and =", shown(entry)));
  }
  const std::size_t column = column_called(entry.substr(equals + 1));
  if (roles_[column] != Role::kNone || (role != Role::kText && find(role))) {
    throw option_error(fmt::format("uses the role or the column of {} twice", shown(entry)));
  }
  assign(column, role);
}

/// The entries select columns of the header or, failing that, name the columns in order.
void Roles::assign_list(const std::vector<std::string>& entries) {
  const bool selects = std::ranges::all_of(entries, [&](const std::string& entry) {
    return is_numeric(entry) || (!is_skipped(entry) && header_column(entry));
  });
  if (entries.size() > roles_.size()) {
    throw option_error(fmt::format("lists {} columns and the table has {}", entries.size(), roles_.size()));
  }
  std::vector<std::size_t> without_role;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const std::string& entry = entries[index];
    if (is_skipped(entry)) continue;
    const std::size_t column = selects ? column_called(entry) : index;
    Role role =
        wants_time_ && is_time_role(entry) ? Role::kTime : known_name(entry, table_.options().kind).role;
    // In "node,label" the label is an end.
    if (role == Role::kLabel && table_.options().kind == TableKind::kEdges && entries.size() == 2)
      role = Role::kNone;
    if (table_.layout().names.empty() && !selects) {
      names_[column] = entry;
    } else if (role == Role::kNone && column_called(entry) != column) {
      throw option_error(fmt::format("has {} in another place than the header", shown(entry)));
    }
    if (roles_[column] != Role::kNone || std::ranges::count(without_role, column) > 0 ||
        (role != Role::kNone && role != Role::kText && find(role))) {
      throw option_error(fmt::format("has {} twice", shown(entry)));
    }
    assign(column, role);
    if (role == Role::kNone) without_role.push_back(column);
  }
  assign_in_order(without_role, selects);
}

/// Columns with names of the user's own are the ids first. A further one was selected in order to be used.
void Roles::assign_in_order(const std::vector<std::size_t>& columns, bool selected) {
  const bool edges = table_.options().kind == TableKind::kEdges;
  const std::vector<Role> needed =
      edges ? std::vector{Role::kSource, Role::kTarget} : std::vector{Role::kNode};
  auto next = columns.begin();
  for (const Role role : needed) {
    if (find(role)) continue;
    if (next == columns.end()) throw option_error(fmt::format("has no {}", name_of(role)));
    assign(*next++, role);
  }
  for (; selected && next != columns.end(); ++next) {
    const bool numeric = all_numeric(table_.layout().sample, *next);
    Role role = !edges ? Role::kLabel : numeric ? Role::kWeight : Role::kRelation;
    if (wants_time_ && suggests(names_[*next], Topic::kTime)) role = Role::kTime;
    if (find(role)) throw option_error(fmt::format("does not say what {} is for", describe(*next)));
    assign(*next, role);
  }
}

std::string Roles::describe(std::size_t column) const {
  return names_[column].empty() ? fmt::format("column {}", column + 1) : shown(names_[column]);
}

std::optional<std::size_t> Roles::header_column(std::string_view name) const {
  auto found = std::ranges::find(names_, name);
  if (found == names_.end()) found = std::ranges::find(names_, plain_name(name), plain_name);
  if (found == names_.end()) found = std::ranges::find(names_, plain_name(name), bare_name);
  if (found == names_.end() || name.empty()) return std::nullopt;
  return static_cast<std::size_t>(found - names_.begin());
}

std::optional<std::size_t> Roles::find_column(std::string_view name) const {
  if (const auto column = header_column(name)) return column;
  std::size_t number = 0;
  if (absl::SimpleAtoi(std::string(name), &number) && number >= 1 && number <= roles_.size())
    return number - 1;
  return std::nullopt;
}

std::size_t Roles::column_called(std::string_view name) const {
  if (const auto column = find_column(name)) return *column;
  const std::string names =
      table_.layout().names.empty() ? "" : fmt::format(", or one of {}", listed(names_));
  throw InputError(fmt::format("{}: there is no column {}; give a number from 1 to {}{}", table_.name(),
                               shown(name), roles_.size(), names));
}

std::vector<std::size_t> Roles::find_all(Role role) const {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < roles_.size(); ++column) {
    if (roles_[column] == role) columns.push_back(column);
  }
  return columns;
}

std::optional<std::size_t> Roles::find(Role role) const {
  const std::vector<std::size_t> columns = find_all(role);
  return columns.empty() ? std::nullopt : std::optional(columns.front());
}

void Roles::assign_by_name(Role role) {
  if (listed_ || find(role)) return;
  std::vector<std::pair<std::size_t, std::size_t>> ranked;
  for (const std::size_t column : find_all(Role::kNone)) {
    const KnownName known = known_name(names_[column], table_.options().kind);
    if (known.role == role) ranked.emplace_back(known.rank, column);
  }
  std::ranges::sort(ranked);
  // A title and an abstract are both text.
  if (role != Role::kText && ranked.size() > 1) {
    if (ranked[0].first == ranked[1].first) {
      const std::string choice = fmt::format("{}={}", name_of(role), ranked[0].second + 1);
      throw table_.error(compose("two columns are called {}; pick one with {}", describe(ranked[0].second),
                                 table_.options().mention("columns", choice)));
    }
    ranked.resize(1);
  }
  for (const auto& [rank, column] : ranked) assign(column, role);
}

std::vector<std::size_t> Roles::free_columns() const {
  std::vector<std::size_t> columns = find_all(Role::kNone);
  const Layout& layout = table_.layout();
  std::erase_if(columns, [&](std::size_t column) {
    if (names_[column].empty() && all_empty(layout.sample, column)) return true;
    if (layout.names.empty() || column > 0 || !suggests(names_[column], Topic::kIndex)) return false;
    // An index of words that repeat holds ids.
    const ColumnProfile index(layout.sample, column);
    return index.numeric || index.filled == index.distinct();
  });
  return columns;
}

void Roles::report_unused(std::vector<std::string>& unused) const {
  for (const std::size_t column : free_columns()) {
    unused.push_back(names_[column].empty() ? describe(column) : names_[column]);
  }
}

}  // namespace amble
