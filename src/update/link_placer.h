#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <vector>

#include "model/undirected_view.h"
#include "update/neighbour_regression.h"

namespace amble {

/// The node's links; a bounded sample of a hub's.
std::vector<Edge> edges_of(const UndirectedView& adjacency, NodeIndex node);

/// Infers the vector of a node of one type from its links, by a NeighbourRegression on old nodes of that
/// type.
class LinkPlacer {
 public:
  /// `table` has zeros for the nodes without a place, which the caller may fill in between calls. It and
  /// `adjacency` must outlive this. For use inside with_threads().
  LinkPlacer(const UndirectedView& adjacency, const Matrix& table, std::span<const NodeIndex> examples);

  /// Writes the regression's place, at the padded width, and returns how many of the edges lead to a node
  /// with a vector. Without any it writes nothing. `second`, unless empty, gets the mean vector two links
  /// away. Safe from several threads, as is the next.
  std::size_t place(NodeIndex node, std::span<const Edge> edges, std::span<float> vector,
                    std::span<float> second = {}) const;

  /// Draws that place towards the nodes that share the most neighbours with this one. They tell of groups too
  /// small to show in the means.
  void draw_to_peers(NodeIndex node, std::span<const Edge> edges, std::span<float> vector) const;

 private:
  bool is_known(NodeIndex node, NodeIndex excluded) const;
  /// Writes the mean vector of the neighbours of `first`, other than `excluded`.
  void write_second_mean(NodeIndex first, NodeIndex excluded, std::span<float> mean) const;
  void cache_hub_means(std::span<const NodeIndex> examples);
  /// That mean, from the cache or in `scratch`.
  std::span<const float> second_mean(NodeIndex first, NodeIndex excluded, std::span<float> scratch) const;
  /// Adds [m1 m2] to each of two rows: with the links' own weights, and with those divided by the root of the
  /// neighbour's degree. Returns the same as place().
  std::size_t add_hop_means(NodeIndex node, std::span<const Edge> edges, std::span<float> plain,
                            std::span<float> discounted) const;

  const UndirectedView& adjacency_;
  const Matrix& table_;
  std::size_t width_;
  /// The second means of the hubs that several examples link to, and the row of each.
  Matrix hub_means_;
  absl::flat_hash_map<NodeIndex, std::size_t> hub_rows_;
  /// Both weightings are fitted, and the better is kept.
  bool discounts_hubs_ = false;
  NeighbourRegression regression_;
};

}  // namespace amble
