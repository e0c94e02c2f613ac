#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "graph/id_index.h"
#include "io/graph/node_plan.h"
#include "io/graph/roles.h"

namespace amble {

/// How to read a table of features.
struct FeaturePlan {
  NodePlan columns;
  /// If not, its rows are in the order of a node table.
  bool has_ids = false;
};

/// Which columns of a network's tables are features.
class FeatureChoice {
 public:
  /// In a change to `known`, the columns of its features count as named.
  FeatureChoice(std::span<const std::string> names, const Graph* known);

  /// Whether `known` has features from a column of this name.
  bool is_known(std::string_view column) const;
  /// Adds the named columns of a node table to the plan, and points out the unused ones that could be named.
  void choose(Roles& roles, NodePlan& plan, ReadReport& report);
  /// The named columns, if the table has any; else all but its ids, types, texts and labels.
  FeaturePlan plan_feature_table(const TableSource& table, const IdIndex& nodes, ReadReport& report);
  /// Throws InputError if no table had one of the named columns.
  void require_all_found() const;

 private:
  std::vector<std::size_t> named_columns(const Roles& roles);
  bool holds_labels(const Roles& roles, std::size_t column) const;
  std::optional<std::size_t> id_column(Roles& roles, const IdIndex& nodes) const;
  void take(Roles& roles, std::span<const std::size_t> columns, NodePlan& plan, ReadReport& report) const;

  std::vector<std::string> names_;
  std::set<std::string> found_;
  bool is_change_;
  /// The known graph's columns, by column_key().
  std::set<std::string> known_;
  /// The node tables' columns of labels and of ids, by plain_name().
  std::set<std::string> label_names_;
  std::set<std::string> id_names_;
  /// The columns of all the tables, for messages.
  std::vector<std::string> seen_;
};

}  // namespace amble
