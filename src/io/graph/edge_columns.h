#pragma once

#include <optional>
#include <vector>

#include "io/graph/column_profile.h"
#include "io/graph/roles.h"

namespace amble {

/// The columns of an edge table, with the roles that they have so far, and the advice that errors give on
/// them.
class EdgeColumns : public Roles {
 public:
  EdgeColumns(const TableSource& table, bool wants_time);

  const ColumnProfile& profile(std::size_t column) const { return profiles_[column]; }
  Sample sample() const { return table().layout().sample; }
  bool suggests(std::size_t column, Topic topic) const { return amble::suggests(name(column), topic); }
  bool is_time(std::size_t column) const;
  /// Those of the columns that are named or written as times or, failing any, whose numbers are like times.
  std::vector<std::size_t> times_among(std::vector<std::size_t> columns) const;

  /// The free columns that may be ends: not times, notes, measurements, keys of the rows or names of others.
  std::vector<std::size_t> possible_ends() const;

  /// The option that gives these columns these roles, ready to be pasted.
  Message option(Ends ends, Role role = Role::kNone, std::size_t column = 0) const;
  /// The same for the ends and for no other column, whatever its name.
  Message option_for_ends_only(Ends ends) const;
  /// "the columns are 'user' (ann), 'item' (tea)": each with its first value.
  std::string listing() const;

 private:
  bool is_row_key(std::size_t column, std::span<const std::size_t> others) const;
  bool is_name_of(std::size_t column, std::size_t other) const;
  std::string reference(std::size_t column) const;

  std::vector<ColumnProfile> profiles_;
};

}  // namespace amble
