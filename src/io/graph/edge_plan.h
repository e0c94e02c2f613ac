#pragma once

#include <optional>
#include <string>
#include <vector>

#include "amble/read.h"
#include "io/graph/table_source.h"

namespace amble {

/// How to read an edge table.
struct EdgePlan {
  std::size_t source = 0;
  std::size_t target = 1;
  std::optional<std::size_t> weight;
  std::optional<std::size_t> relation;
  std::optional<std::size_t> extra;
  /// Whether nothing but its place says that the weight column holds weights.
  bool weight_in_doubt = false;
  /// The types of the two ends, if each has its own ids.
  std::vector<std::string> sides;
  /// The names of the two ends, if they are of different things and so must have no id in common.
  std::vector<std::string> different_things;
  /// What the file says of itself.
  bool directed = false;
  /// Something outside the table shows that its first row is no header.
  bool starts_with_link = false;
};

/// Adds its guesses and the unused columns to `report`. Throws InputError where the columns are ambiguous.
EdgePlan plan_edges(const TableSource& table, const ReadOptions& options, std::string_view extra_column,
                    ReadReport& report);

}  // namespace amble
