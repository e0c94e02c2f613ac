#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "amble/graph.h"
#include "amble/graph_builder.h"

namespace amble {

struct NamedCount {
  std::string name;
  std::uint64_t count = 0;
  bool operator==(const NamedCount&) const = default;
};

/// One source of features.
struct FeatureSummary {
  /// Those that have a row in it.
  std::uint64_t nodes = 0;
  /// Each category counts as one.
  std::uint64_t columns = 0;
  std::uint64_t gaps = 0;
  /// A table's columns, each with the number of its categories, or 0 if it holds numbers. None for a matrix.
  std::vector<NamedCount> names;
  std::string text_model;
};

/// What amble understood of a network.
struct Summary {
  std::uint64_t nodes = 0;
  /// Distinct links, self loops included. An undirected link counts once.
  std::uint64_t links = 0;
  std::uint64_t self_loops = 0;
  /// Nodes at neither end of any link.
  std::uint64_t isolated_nodes = 0;
  bool directed = false;
  bool weighted = false;
  /// The nodes of each type.
  std::vector<NamedCount> types;
  /// The links of each relation, without the inverses that amble added.
  std::vector<NamedCount> relations;
  std::uint64_t nodes_with_text = 0;
  std::uint64_t words = 0;
  std::uint64_t distinct_words = 0;
  std::vector<FeatureSummary> features;
  ReadReport report;
};

Summary summarize(const Graph& graph, ReadReport report = {});

/// A few lines for people, each with its line end.
Message to_text(const Summary& summary);

}  // namespace amble
