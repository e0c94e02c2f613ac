#pragma once

#include <exception>
#include <span>
#include <string>

#include "amble/model_labels.h"
#include "graph/draft.h"
#include "io/graph/node_plan.h"

namespace amble {

class FeatureColumns;
class FeatureReader;

struct AddedNodes {
  std::size_t id_column = 0;
  /// The node of the first row, if there is one.
  NodeIndex first = kNoNode;
};

/// Adds the table's nodes, types, texts and titles to the draft; it never reads a label. `sides` are the
/// types of a graph whose ids are "TYPE:ID", or empty. Call these inside with_threads().
AddedNodes read_node_table(TableSource& table, std::span<const std::string> sides, Draft& draft,
                           const Control& control, FeatureReader* features = nullptr);
/// The same by a given plan, whose features go to `features`. Returns the node of each row.
std::vector<NodeIndex> read_node_rows(TableSource& table, const NodePlan& plan,
                                      std::span<const std::string> sides, FeatureColumns* features,
                                      Draft& draft, const Control& control);

/// Collects the labels of one or more node tables.
class LabelReader {
 public:
  /// With `bipartite`, an id gets the prefix of its type.
  LabelReader(const Graph& graph, LabelUse use, bool bipartite)
      : graph_(graph), use_(use), bipartite_(bipartite) {}

  void read(TableSource& table, const Control& control);
  /// Throws InputError if no table held a label.
  Labels finish() &&;

 private:
  void add(std::string_view id, std::string_view cell);

  const Graph& graph_;
  LabelUse use_;
  bool bipartite_;
  IdIndex ids_;
  IdIndex names_;
  Labels labels_;
  /// Why the last table without labels had none.
  std::exception_ptr problem_;
};

}  // namespace amble
