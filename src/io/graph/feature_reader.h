#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "amble/features.h"
#include "graph/draft.h"
#include "io/graph/feature_columns.h"
#include "io/graph/feature_plan.h"

namespace amble {

/// Reads a network's features into its draft: first the columns of its node tables, as those are read, and
/// then the other sources. For use inside with_threads().
class FeatureReader {
 public:
  /// With `known`, the draft is a change to that graph. All but `inputs` must outlive this.
  FeatureReader(FeatureInputs inputs, const ReadOptions& options, const Graph* known, Draft& draft,
                const Control& control);

  bool has_sources() const { return !sources_.empty(); }
  FeatureChoice& choice() { return choice_; }
  /// What collects the plan's columns of features; null if it has none.
  FeatureColumns* columns_for(const TableSource& table, const NodePlan& plan);
  /// The node of each row of a node table, which the rows of a matrix may follow.
  void add_node_table(std::string name, std::vector<NodeIndex> nodes) {
    tables_.push_back({std::move(name), std::move(nodes)});
  }
  /// Call it once the links are read. `sides` are as for read_node_table().
  void read_sources(std::span<const std::string> sides);

 private:
  /// Nodes in the order of some rows.
  struct Order {
    std::string name;
    std::vector<NodeIndex> nodes;
  };

  const std::string& wanted_type() const { return sources_[source_].type; }
  void read_file(const std::filesystem::path& path, std::span<const std::string> sides);
  void read_table(const Input& input, std::optional<ByteSource> opened, std::span<const std::string> sides);
  void add(FeatureMatrix matrix);
  void add(PlacedFeatures placed);
  std::vector<Order> orders_of_types() const;
  std::vector<NodeIndex> nodes_in_order(const FeatureMatrix& matrix);
  std::vector<NodeIndex> numbered_nodes(const FeatureMatrix& matrix);

  std::vector<FeatureSource> sources_;
  FeatureChoice choice_;
  const ReadOptions& options_;
  const Graph* known_;
  Draft& draft_;
  const Control& control_;
  std::deque<FeatureColumns> node_columns_;
  std::vector<Order> tables_;
  /// The nodes that the node tables and the links name.
  std::size_t network_nodes_ = 0;
  /// The position of the source that is being read.
  std::size_t source_ = 0;
};

}  // namespace amble
