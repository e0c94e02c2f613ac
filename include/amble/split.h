#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "amble/control.h"
#include "amble/graph.h"
#include "amble/read.h"

namespace amble {

/// Indices into a graph's ids and relations.
struct Link {
  NodeIndex source = kNoNode;
  NodeIndex target = kNoNode;
  RelationIndex relation = kNoRelation;
  bool operator==(const Link&) const = default;
};

struct SplitOptions {
  double test_share = 0.2;
  std::optional<std::string> relation;
  std::optional<std::string> time;
  std::int64_t seed = 1;
};

std::vector<Option> options_of(SplitOptions& options);

struct Split {
  /// All the nodes, types, text and relations of the whole graph, under the same indices.
  std::shared_ptr<const Graph> train;
  std::vector<Link> test;
  /// Distinct pairs that the whole graph links in neither direction, of the types of the test links. As
  /// many as those, unless the graph is too dense.
  std::vector<Link> negatives;
};

/// Holds out a share of the linked pairs at random, each in both directions and all its relations. No node
/// loses its last link to another node. Throws InputError if nothing can be held out, and for options.time,
/// since a graph has no times.
Split split(const Graph& graph, const SplitOptions& options = {}, const Control& control = {});

/// The same for a graph and the rows that it was read from, whose extra column is that of options.time. Then
/// the latest pairs are held out, and no row from their time on is trained on, even if it is a node's only
/// link.
Split split(const Graph& graph, const EdgeRows& rows, const SplitOptions& options,
            const Control& control = {});
/// The same where both were read with read_options.half_life: training rows then age from the latest of them.
Split split(const Graph& graph, const EdgeRows& rows, const SplitOptions& options,
            const ReadOptions& read_options, const Control& control);

/// The rows of each file that split_to_files() wrote.
struct SplitCounts {
  std::uint64_t train = 0;
  std::uint64_t test = 0;
  std::uint64_t negatives = 0;
};

/// The same for an edge table, into train.tsv, test.tsv and test_neg.tsv in `folder`, which is made if need
/// be. With options.time the latest pairs are held out, and no row from their time on is trained on, even if
/// it is a node's only link.
SplitCounts split_to_files(const Inputs& edges, const std::filesystem::path& folder,
                           const SplitOptions& options = {}, const ReadOptions& read_options = {},
                           const Control& control = {});
/// The same, with `nodes`, unless there are none, in place of read_options.nodes.
SplitCounts split_to_files(const Inputs& edges, const Inputs& nodes, const std::filesystem::path& folder,
                           const SplitOptions& options, const ReadOptions& read_options,
                           const Control& control = {});

}  // namespace amble
