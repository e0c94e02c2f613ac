#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "amble/control.h"
#include "amble/graph.h"

namespace amble {

/// How links become arcs.
struct LinkRules {
  bool directed = false;
  /// Relations that are their own inverse.
  std::vector<std::string> symmetric;
  /// Lighter links are dropped, and their nodes kept. Without it a negative weight is an error.
  std::optional<double> min_weight;
};

/// What the input held that its graph no longer shows.
struct ReadReport {
  /// Links as given, before any was dropped or merged.
  std::uint64_t rows = 0;
  /// Links that were given before, and added their weight to the first.
  std::uint64_t repeats = 0;
  /// Links of weight 0 or below the minimum.
  std::uint64_t dropped = 0;
  /// Nodes that the links name and the node table does not.
  std::uint64_t missing_nodes = 0;
  std::vector<std::string> unused_columns;
  /// The columns that held ids, counted from 0: the source's and the target's for each edge input, and then
  /// one for each node input.
  std::vector<std::size_t> id_columns;
  /// A sentence for each thing that amble concluded from the input without being told.
  std::vector<Message> guesses;
};

struct Network {
  std::shared_ptr<const Graph> graph;
  ReadReport report;
};

/// Links between nodes that were already added, by their indices. The spans are equally long or empty.
struct IndexedLinks {
  std::span<const std::int64_t> sources;
  std::span<const std::int64_t> targets;
  /// Empty when all weigh 1.
  std::span<const double> weights;
  /// The relation of all of them, if any.
  std::string_view relation;
};

struct Draft;

/// Collects nodes and links, copying what it is given, and makes a Graph. Nodes are numbered in order of
/// first appearance. Bad values throw InputError. For one thread at a time; tables go through read.h.
///
/// Repeated links add their weights. Where nodes have types, a link without a relation takes the pair of
/// types ("user-item"). An undirected relation R gets an inverse named "R^-1", unless it is symmetric or
/// the links already hold its inverse.
class GraphBuilder {
 public:
  explicit GraphBuilder(LinkRules rules = {});
  GraphBuilder(GraphBuilder&& other) noexcept;
  GraphBuilder& operator=(GraphBuilder&& other) noexcept;
  ~GraphBuilder();

  /// Adds the node, or adds to what is known of it. An empty type or text means none.
  NodeIndex add_node(std::string_view id, std::string_view type = {}, std::string_view text = {});
  /// Adds nodes of one type in bulk. Each id must be new, so that the indices follow on from node_count().
  void add_nodes(const StringList& ids, std::string_view type = {});
  /// Adds the link, and any end that is new.
  void add_link(std::string_view source, std::string_view target, double weight = 1,
                std::string_view relation = {});
  /// Adds links in bulk. An error names the position in the spans.
  void add_links(const IndexedLinks& links);

  NodeIndex node_count() const;

  /// Both leave the builder empty.
  Graph build(const Control& control = {});
  Network build_network(const Control& control = {});

 private:
  std::unique_ptr<Draft> draft_;
};

}  // namespace amble
