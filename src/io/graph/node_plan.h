#pragma once

#include <optional>
#include <string>
#include <vector>

#include "amble/graph_builder.h"
#include "io/graph/table_source.h"

namespace amble {

class FeatureChoice;

/// What a node table is read for. Labels are read only for scoring, so that none can reach training.
enum class NodeUse : std::uint8_t { kNetwork, kLabels };

/// How to read a node table.
struct NodePlan {
  std::size_t id = 0;
  std::optional<std::size_t> type;
  /// Only for NodeUse::kLabels.
  std::optional<std::size_t> label;
  /// Only for NodeUse::kNetwork.
  std::vector<std::size_t> text;
  /// LINQS .content: each column of the text holds the counts of one word.
  bool word_counts = false;
  /// What the id column calls its nodes, in lower case.
  std::string id_name;
  /// Whether the user chose the label column.
  bool label_given = false;
  /// These three only for NodeUse::kNetwork.
  std::optional<std::size_t> title;
  std::vector<std::size_t> features;
  std::vector<std::string> feature_names;
};

/// Adds its guesses and the unused columns to `report`. Throws InputError where the columns are ambiguous.
NodePlan plan_nodes(const TableSource& table, NodeUse use, ReadReport& report,
                    FeatureChoice* features = nullptr);

}  // namespace amble
