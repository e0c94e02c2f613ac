#include "update/table_update.h"

#include <algorithm>
#include <functional>

#include "base/sort_distinct.h"
#include "base/threads.h"
#include "update/role_placer.h"

namespace amble {
namespace {

// One number of a row mostly shows that it is not zero, and the processor does not foresee such long strides.
constexpr std::size_t kRowsAhead = 48;

/// As Placer::place().
using Place = std::function<bool(NodeIndex, const Clues&, std::span<float>)>;

class TableUpdate {
 public:
  /// `waiting` are the nodes to place, in order.
  TableUpdate(Matrix& table, const UndirectedView& adjacency, Place place, std::span<const NodeIndex> waiting,
              const Control& control)
      : table_(table),
        adjacency_(adjacency),
        place_(std::move(place)),
        waiting_(waiting),
        control_(control) {}

  /// Places the nodes that touch the placed ones, then those that touch them, and so on. Then it places
  /// them twice more, now that their neighbours have places too.
  void place_waiting() {
    for (std::vector<NodeIndex> frontier(waiting_.begin(), waiting_.end()); !frontier.empty();) {
      const std::vector<NodeIndex> done = place(frontier, false);
      frontier.clear();
      for (const NodeIndex node : done) {
        std::ranges::copy_if(waiting_neighbours(node), std::back_inserter(frontier),
                             [&](NodeIndex next) { return is_zero(table_.row(next)); });
      }
      sort_distinct(frontier);
    }
    std::vector<NodeIndex> dependent;
    std::ranges::copy_if(waiting_, std::back_inserter(dependent),
                         [&](NodeIndex node) { return !waiting_neighbours(node).empty(); });
    place(dependent, false);
    place(waiting_, true);
  }

  /// Returns how many moved.
  std::size_t refine(std::span<const NodeIndex> nodes, const NodeChanges& changes) {
    return update_rows(nodes, [&](NodeIndex node,
                                  std::span<float> row) { return refined(node, changes.at(node), row); })
        .size();
  }

 private:
  std::vector<NodeIndex> waiting_neighbours(NodeIndex node) const {
    std::vector<NodeIndex> nodes;
    adjacency_.for_sampled_edges(node, adjacency_.degree(node), [&](Edge edge) {
      if (std::ranges::binary_search(waiting_, edge.node)) nodes.push_back(edge.node);
    });
    return nodes;
  }

  /// Works out all the rows before it changes any, so that the order does not matter. Returns those changed.
  std::vector<NodeIndex> update_rows(std::span<const NodeIndex> nodes,
                                     absl::FunctionRef<bool(NodeIndex, std::span<float>)> row_of) {
    Matrix rows(nodes.size(), table_.columns());
    std::vector<NodeIndex> changed(nodes.begin(), nodes.end());
    parallel_for(nodes.size(), [&](std::size_t index) {
      control_.throw_if_cancelled();
      if (!row_of(nodes[index], rows.row(index)) || is_zero(rows.row(index))) changed[index] = kNoNode;
    });
    for (std::size_t index = 0; index < nodes.size(); ++index) {
      if (changed[index] != kNoNode) std::ranges::copy(rows.row(index), table_.row(nodes[index]).begin());
    }
    std::erase(changed, kNoNode);
    return changed;
  }

  std::vector<NodeIndex> place(std::span<const NodeIndex> nodes, bool by_peers) {
    return update_rows(nodes, [&](NodeIndex node, std::span<float> row) {
      return place_(node, {.edges = placed_edges(node), .peers = by_peers}, row);
    });
  }

  /// The sample of a hub's links may miss the only ones that lead to a vector.
  std::vector<Edge> placed_edges(NodeIndex node) const {
    const auto is_placed = [&](Edge edge) { return edge.node != node && !is_zero(table_.row(edge.node)); };
    std::vector<Edge> edges = edges_of(adjacency_, node);
    if (edges.size() == adjacency_.degree(node) || std::ranges::any_of(edges, is_placed)) return edges;
    const std::size_t most = std::exchange(edges, {}).size();
    adjacency_.for_sampled_edges(node, adjacency_.degree(node), [&](Edge edge) {
      if (edges.size() < most && is_placed(edge)) edges.push_back(edge);
    });
    return edges;
  }

  /// e += s (p - e), where p is inferred from the node's gains alone or, if it lost links, from all that it
  /// has left. s is the share of its links that changed, counting its text, its features and its old vector
  /// as one link each.
  bool refined(NodeIndex node, const NodeChange& change, std::span<float> row) const {
    const Clues& gains = change.gains;
    if (!place_(node, change.lost_links > 0 ? Clues{placed_edges(node)} : gains, row)) return false;
    const Graph& graph = adjacency_.graph();
    const bool has_features = std::ranges::any_of(
        graph.features, [&](const Features& features) { return features.held[node] != 0; });
    const std::size_t changed = gains.edges.size() + (gains.text ? 1 : 0) + (gains.features ? 1 : 0);
    const std::size_t all =
        adjacency_.degree(node) + (graph.texts.of(node).empty() ? 1 : 2) + (has_features ? 1 : 0);
    const float share =
        static_cast<float>(changed + change.lost_links) / static_cast<float>(all + change.lost_links);
    const std::span<const float> before = table_.row(node);
    for (std::size_t at = 0; at < row.size(); ++at) row[at] = before[at] + share * (row[at] - before[at]);
    return !std::ranges::equal(row, before);
  }

  Matrix& table_;
  const UndirectedView& adjacency_;
  Place place_;
  std::span<const NodeIndex> waiting_;
  const Control& control_;
};

}  // namespace

NodeChanges changes_to_old_nodes(const Merged& merged, NodeIndex old_nodes) {
  NodeChanges changes;
  for (const Arc& arc : merged.fresh_arcs) {
    if (arc.source < old_nodes) changes[arc.source].gains.edges.push_back({arc.target, arc.weight});
    if (arc.target < old_nodes && merged.graph.directed)
      changes[arc.target].gains.edges.push_back({arc.source, arc.weight});
  }
  for (const NodeIndex node : merged.rewritten) changes[node].gains.text = true;
  for (const NodeIndex node : merged.with_new_features) changes[node].gains.features = true;
  for (const NodeIndex node : merged.bereft) {
    if (node < old_nodes) ++changes[node].lost_links;
  }
  return changes;
}

UpdateCounts update_table(Matrix& table, NodeIndex old_nodes, const UndirectedView& adjacency,
                          const NodeChanges& changes, bool refines, PlaceBy place_by,
                          const Control& control) {
  std::vector<NodeIndex> placed;
  std::vector<NodeIndex> waiting;
  placed.reserve(old_nodes);
  for (NodeIndex node = 0; node < table.rows(); ++node) {
    if (node + kRowsAhead < table.rows()) __builtin_prefetch(table.row(node + kRowsAhead).data());
    if (table.row(node)[0] != 0 || !is_zero(table.row(node))) {
      placed.push_back(node);
    } else if (node >= old_nodes || adjacency.degree(node) > 0 || changes.contains(node)) {
      waiting.push_back(node);
    }
  }
  std::vector<NodeIndex> asked = waiting;
  for (const auto& [node, change] : changes) {
    if (refines && !is_zero(table.row(node))) asked.push_back(node);
  }
  if (asked.empty()) return {};
  std::optional<Placer> placer;
  std::optional<RolePlacer> roles;
  if (place_by == PlaceBy::kRoles) {
    roles.emplace(adjacency.graph(), table, placed, asked, control);
  } else {
    placer.emplace(adjacency, table, placed, asked);
  }
  const auto place = [&](NodeIndex node, const Clues& clues, std::span<float> vector) {
    return roles ? roles->place(node, vector) : placer && placer->place(node, clues, vector);
  };
  TableUpdate update(table, adjacency, place, waiting, control);
  update.place_waiting();
  UpdateCounts counts = {.moved_nodes = update.refine(std::span(asked).subspan(waiting.size()), changes)};
  for (const NodeIndex node : waiting) {
    const bool has_place = !is_zero(table.row(node));
    counts.unplaced_nodes += node >= old_nodes && !has_place ? 1 : 0;
    counts.placed_old_nodes += node < old_nodes && has_place ? 1 : 0;
  }
  return counts;
}

}  // namespace amble
