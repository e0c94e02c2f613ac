#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/graph/table_source.h"

namespace amble {

/// Which column of a table is what.
class Roles {
 public:
  /// Starts with what the option `columns` or `node_columns` says. With `wants_time`, a selected column that
  /// is named like a time is one, and not a weight or a relation.
  explicit Roles(const TableSource& table, bool wants_time = false);

  const TableSource& table() const { return table_; }
  /// Whether the user listed the columns, so that no other is to be used.
  bool listed_by_user() const { return listed_; }
  /// From the header or the option; empty if it has none.
  const std::string& name(std::size_t column) const { return names_[column]; }
  const std::vector<std::string>& names() const { return names_; }
  /// For messages: "'time'" or "column 4".
  std::string describe(std::size_t column) const;
  /// The column of that name or number. Throws InputError if there is none.
  std::size_t column_called(std::string_view name) const;
  std::optional<std::size_t> find_column(std::string_view name) const;

  std::optional<std::size_t> find(Role role) const;
  std::vector<std::size_t> find_all(Role role) const;
  bool is_free(std::size_t column) const { return roles_[column] == Role::kNone; }
  void assign(std::size_t column, Role role) { roles_[column] = role; }
  /// Gives the role, unless a column has it, to the free column with the best name for it, if any.
  void assign_by_name(Role role);
  /// The columns without a role that hold anything but row numbers.
  std::vector<std::size_t> free_columns() const;
  /// Adds the names of the free columns to `unused`.
  void report_unused(std::vector<std::string>& unused) const;

 private:
  std::optional<std::size_t> header_column(std::string_view name) const;
  void assign_pair(const std::string& entry);
  void assign_list(const std::vector<std::string>& entries);
  void assign_in_order(const std::vector<std::size_t>& columns, bool selected);
  InputError option_error(std::string_view problem) const;

  const TableSource& table_;
  std::vector<std::string> names_;
  std::vector<Role> roles_;
  bool wants_time_;
  bool listed_ = false;
};

}  // namespace amble
