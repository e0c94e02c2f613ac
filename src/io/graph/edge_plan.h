#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "amble/read.h"
#include "io/graph/table_source.h"

namespace amble {

/// A column that is left out because the first rows all hold one value, and the error if a later row does
/// not.
struct ConstantColumn {
  std::size_t column = 0;
  std::string value;
  Message problem;
};

/// How to read an edge table.
struct EdgePlan {
  std::size_t source = 0;
  std::size_t target = 1;
  std::optional<std::size_t> weight;
  std::optional<std::size_t> relation;
  /// 1 for a link and 0 for a non-link.
  std::optional<std::size_t> label;
  /// The column that is kept as text. Under the option half_life it holds the times, and has a name for
  /// messages.
  std::optional<std::size_t> extra;
  std::string time_name;
  std::optional<ConstantColumn> constant;
  /// What the columns call the two ends; empty where they have no name.
  std::array<std::string, 2> end_names;
  /// The types of the two ends, if each has its own ids.
  std::vector<std::string> sides;
  /// What the file says of itself.
  bool directed = false;
  bool bipartite = false;
  /// Whether a row without a target only lists its source.
  bool lists_nodes = false;

  // What only the whole table can confirm.

  /// Whether nothing but its place says that the weight column holds weights.
  bool weight_in_doubt = false;
  /// Whether the ends may be numbered apart, as users and films are, if the weights turn out to be ratings.
  bool may_be_ratings = false;
  bool has_times = false;
  /// For each end, the error if it turns out to be a key of the rows; empty if it cannot be one.
  std::array<Message, 2> key_problems;
  /// Whether something outside the table shows that its first row is no header.
  bool starts_with_link = false;
};

/// Adds its guesses and the unused columns to `report`. Throws InputError where the columns are ambiguous.
EdgePlan plan_edges(const TableSource& table, const ReadOptions& options, std::string_view extra_column,
                    ReadReport& report);

/// The problem of an input that has both kinds of link.
Message mixed_directions();

}  // namespace amble
