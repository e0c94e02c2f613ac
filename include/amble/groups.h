#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "amble/control.h"
#include "amble/model.h"
#include "amble/read.h"

// Labels and groups for a model's nodes. Both use the links if the model has them, and work on vectors from
// any tool. The arguments are only read. Each result depends on the seed and not on the number of threads.

namespace amble {

struct ClassifyNodesOptions {
  std::optional<std::string> type;
  bool skip_missing = false;
  std::int64_t seed = 1;
};

std::vector<Option> options_of(ClassifyNodesOptions& options);

struct NodeLabel {
  NodeIndex node = kNoNode;
  /// An index into NodeLabels::names.
  std::uint32_t label = 0;
  /// The chance that the node has this label.
  float confidence = 0;
  bool operator==(const NodeLabel&) const = default;
};

struct NodeLabels {
  std::vector<std::string> names;
  /// In the order of the nodes. Each has its likeliest label and then, if some given node has several, every
  /// other that is more likely than not.
  std::vector<NodeLabel> rows;
  /// How many given nodes were held out in turn to fit the confidences.
  std::uint64_t held_out = 0;
  /// The share of those whose likeliest label was one of their own; 0 if there were none.
  double accuracy = 0;
  bool operator==(const NodeLabels&) const = default;
};

/// Labels every node that `labels` lacks. Without options.type, those of the types that have a labelled node.
NodeLabels classify_nodes(const Model& model, const Labels& labels, const ClassifyNodesOptions& options = {},
                          const Control& control = {});

struct ClusterNodesOptions {
  std::optional<std::int64_t> k;
  std::optional<std::string> type;
  std::int64_t seed = 1;
};

std::vector<Option> options_of(ClusterNodesOptions& options);

inline constexpr std::uint32_t kUnclustered = std::numeric_limits<std::uint32_t>::max();

struct NodeClusters {
  /// All nodes, or those of options.type, in their order.
  std::vector<NodeIndex> nodes;
  /// For each of `nodes`: from 0 for the largest cluster on, or kUnclustered if its vector is zero.
  std::vector<std::uint32_t> clusters;
  /// One for each cluster.
  std::vector<std::uint64_t> sizes;
  bool operator==(const NodeClusters&) const = default;
};

/// Divides the nodes into options.k clusters, or into as many as stand apart best. There are fewer than k
/// only if too few nodes differ.
NodeClusters cluster_nodes(const Model& model, const ClusterNodesOptions& options = {},
                           const Control& control = {});

/// Both write a table as save_ranking() does, for which check_save_ranking() checks the name beforehand.
void save_labels(const Graph& graph, const NodeLabels& labels, const std::filesystem::path& path,
                 const Control& control = {});
void save_clusters(const Graph& graph, const NodeClusters& clusters, const std::filesystem::path& path,
                   const Control& control = {});

}  // namespace amble
