#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "amble/collective.h"
#include "amble/read.h"

namespace amble {

/// A matrix with a row for each of some nodes. Without `ids`, its rows follow a node table.
struct FeatureMatrix {
  /// What messages call it.
  std::string name;
  /// Indexed by row, and not yet by node.
  Features rows;
  /// The node of each row, if not empty.
  StringList ids;
};

/// Copies `values`, which lie row after row. NaN is a gap, and a row of NaN means that its node has no
/// features. Throws InputError for an infinite value.
FeatureMatrix dense_features(std::string name, std::uint64_t columns, std::span<const float> values);

/// The entries of a sparse matrix, in any order; those of one place add up. The spans are equally long.
struct SparseEntries {
  std::uint64_t row_count = 0;
  std::uint64_t column_count = 0;
  std::span<const std::int64_t> rows;
  std::span<const std::int64_t> columns;
  std::span<const float> values;
};

/// The same, where a row without entries also means that its node has no features.
FeatureMatrix sparse_features(std::string name, const SparseEntries& entries);

struct FeatureSource {
  /// A .npy, .npz or table file, a table in memory, or a matrix.
  std::variant<std::filesystem::path, Table, FeatureMatrix> data;
  /// If not empty, the type of its nodes. Rows without ids are then that type's nodes, in order.
  std::string type;
};

struct FeatureInputs {
  /// Each becomes one of Graph::features.
  std::vector<FeatureSource> sources;
  /// The columns of the node tables that are features. They also pick among those of a table in `sources`.
  std::vector<std::string> columns;
};

/// read_graph(), with features. A node that only they name is added without links.
/// Several `ranks` all call it, and each parses a share of the edge files; each gets the whole network.
Network read_graph(const Inputs& edges, const Inputs& nodes, FeatureInputs features,
                   const ReadOptions& options, const Control& control = {}, Collective* ranks = nullptr);

/// read_change(), with features. The node tables' columns that are features of `known` need not be named.
Network read_change(const Graph& known, const Inputs& edges, const Inputs& nodes, FeatureInputs features,
                    const ReadOptions& options, const Control& control = {});

/// Adds features to a graph, such as GraphBuilder's, whose nodes stand in for the node table. Returns what
/// was concluded and left unused. Throws InputError for an id that the graph lacks, and then changes nothing.
ReadReport add_features(Graph& graph, FeatureInputs features, const Control& control = {});

}  // namespace amble
