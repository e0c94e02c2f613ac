#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "graph/draft.h"

namespace amble {

/// What the columns of one table call its two ends; empty where they have no name.
using EndNames = std::array<std::string, 2>;

/// The types of a network whose ids are "TYPE:ID", as they come from the headers of its edge tables.
class Sides {
 public:
  /// With `several` tables, columns like "gene_a" and "gene_b" are both of the type gene.
  explicit Sides(bool several) : several_(several) {}
  /// Starts with the types of a graph whose every id has such a prefix, or else with none.
  explicit Sides(const Graph& known);

  const std::vector<std::string>& names() const { return names_; }
  /// Whether the id already starts with one of the types.
  bool is_prefixed(std::string_view id) const;
  /// The types of a table's ends, which are added if they are new. Throws InputError, without a place, if the
  /// names do not say which they are.
  std::vector<std::string> of_table(EndNames ends);
  void add(std::span<const std::string> types);

 private:
  /// The known type of that name, give or take "_id"; empty if there is none.
  std::string find(const std::string& name) const;

  std::vector<std::string> names_;
  bool several_ = true;
  bool from_model_ = false;
};

/// Finds an id that is in columns of different things, such as "drug" and "disease", in one table or in two.
class SharedIdCheck {
 public:
  /// Throws InputError, without a place.
  void add(const EndNames& ends, std::span<const LinkBlock> links, const IdIndex& ids);

 private:
  /// The first column name for each thing. A node holds a position here, counted from 1, or 0.
  std::vector<std::string> things_;
  std::vector<std::uint16_t> thing_of_node_;
};

}  // namespace amble
