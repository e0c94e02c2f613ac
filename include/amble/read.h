#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "amble/control.h"
#include "amble/graph_builder.h"
#include "amble/option.h"
#include "amble/table.h"

namespace amble {

/// How to understand the input. What is unset is concluded from the input and reported or, where the input
/// is ambiguous, refused. options_of() says what each one means.
struct ReadOptions {
  std::optional<std::string> nodes;
  std::optional<bool> directed;
  std::optional<bool> bipartite;
  std::optional<std::vector<std::string>> symmetric;
  std::optional<double> min_weight;
  std::optional<bool> header;
  std::optional<std::string> delimiter;
  std::optional<std::string> columns;
  std::optional<bool> node_header;
  std::optional<std::string> node_columns;
  std::optional<bool> comments;
  std::optional<std::string> decimal;
  std::optional<std::string> encoding;
  std::optional<std::string> format;
  std::optional<std::string> half_life;

  bool operator==(const ReadOptions&) const = default;
};

std::vector<Option> options_of(ReadOptions& options);

/// A file, which is read once and so may be a pipe ("-" is standard input); a folder of the parts of one
/// table; or a table in memory.
using Input = std::variant<std::filesystem::path, Table>;

/// Inputs that make one network, each with columns of its own. One Input, or an optional one, converts to it.
struct Inputs : std::vector<Input> {
  Inputs() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  Inputs(std::initializer_list<Input> inputs) : std::vector<Input>(inputs) {}
  Inputs(std::vector<Input> inputs) : std::vector<Input>(std::move(inputs)) {}
  template <std::convertible_to<std::optional<Input>> One>
  Inputs(One one) {
    if (std::optional<Input> input = std::move(one)) push_back(std::move(*input));
  }
  // NOLINTEND(google-explicit-constructor)
};

/// The files that reading `path` opens: the file itself, or a folder's parts in order. Throws InputError for
/// a folder that holds anything else.
std::vector<std::filesystem::path> files_of(const std::filesystem::path& path);

/// Reads the edges, and the node table options.nodes if there is one. With options.bipartite, each edge
/// table's header names its two types. Bad input throws InputError. The result is the same on any number of
/// threads, and whatever labels the node table holds.
Network read_graph(const Inputs& edges, const ReadOptions& options = {}, const Control& control = {});
/// The same, with `nodes`, unless there are none, in place of options.nodes.
Network read_graph(const Inputs& edges, const Inputs& nodes, const ReadOptions& options,
                   const Control& control = {});

/// The nodes that have a label, in order of first appearance.
struct Labels {
  StringList ids;
  /// The distinct labels, in order of first appearance.
  std::vector<std::string> names;
  /// For each id, one or more distinct indices into `names`.
  std::vector<std::vector<std::uint32_t>> of_node;
  std::vector<Message> guesses;
};

/// Reads node tables, LINQS .content files or GraphML. Throws InputError if none holds a label.
Labels read_labels(const Inputs& nodes, const ReadOptions& options = {}, const Control& control = {});

/// An edge table row by row: nothing is merged or dropped.
struct EdgeRows {
  /// As in the graph of the same input, so with the prefixes of --bipartite.
  StringList ids;
  /// Indices into `ids`, one for each row.
  Array<NodeIndex> sources;
  Array<NodeIndex> targets;
  /// One for each row, or empty when all weigh 1. A row that a graph would drop, or whose label is 0, weighs
  /// 0.
  Array<float> weights;
  /// One index into `relation_names` for each row; both empty when the input has no relations. A row
  /// without one has the name "".
  Array<RelationIndex> relations;
  std::vector<std::string> relation_names;
  /// The extra column as text, one for each row; empty when none was asked for.
  StringList extra;
  bool directed = false;
  /// The types of the sources and of the targets when the input is bipartite, else empty. Ids are "TYPE:ID".
  std::vector<std::string> sides;
  /// The type that a graph file gives each of `ids`, or ""; empty if it gives none.
  StringList types;
  std::vector<Message> guesses;
};

/// `extra_column` is a name in the header or in options.columns, or a column's number, counted from 1.
/// options.nodes is not read. Several bipartite inputs must have the same two types.
EdgeRows read_edge_rows(const Inputs& edges, const ReadOptions& options = {},
                        std::string_view extra_column = {}, const Control& control = {});

}  // namespace amble
