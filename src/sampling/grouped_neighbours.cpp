#include "sampling/grouped_neighbours.h"

#include <algorithm>

#include "base/threads.h"

namespace amble {

GroupedNeighbours::GroupedNeighbours(const Graph& graph, By by)
    : first_group_(graph.node_count() + std::size_t{1}), neighbours_(graph.arc_count()) {
  Array<Key> arc_keys(graph.arc_count());
  Array<float> weights(graph.weights.size());
  parallel_blocks(graph.node_count(), 4096, [&](std::size_t begin, std::size_t end) {
    std::vector<std::pair<Key, ArcIndex>> arcs;
    for (std::size_t node = begin; node < end; ++node) {
      arcs.clear();
      for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
        arcs.emplace_back(by == By::kRelation ? graph.relation(arc) : graph.type(graph.targets[arc]), arc);
      }
      std::ranges::sort(arcs);
      ArcIndex place = graph.offsets[node];
      for (const auto& [key, arc] : arcs) {
        if (!weights.empty()) weights[place] = graph.weights[arc];
        neighbours_[place] = graph.targets[arc];
        arc_keys[place++] = key;
      }
    }
  });
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
      if (arc > graph.offsets[node] && arc_keys[arc] == arc_keys[arc - 1]) continue;
      keys_.push_back(arc_keys[arc]);
      offsets_.push_back(arc);
    }
    first_group_[node + 1] = keys_.size();
  }
  offsets_.push_back(graph.arc_count());
  lists_ = WeightedLists(offsets_, neighbours_, weights);
}

std::uint64_t GroupedNeighbours::bytes(const Graph& graph) {
  const std::uint64_t keys = std::max({graph.relations.size(), graph.type_names.size(), std::size_t{1}});
  std::uint64_t groups = 0;
  for (NodeIndex node = 0; node < graph.node_count(); ++node)
    groups += std::min<std::uint64_t>(graph.degree(node), keys);
  // The lists of groups may have grown to twice their size.
  return (sizeof(NodeIndex) + sizeof(Key)) * graph.arc_count() + sizeof(float) * graph.weights.size() +
         sizeof(ArcIndex) * graph.node_count() + 2 * (sizeof(ArcIndex) + sizeof(Key)) * groups;
}

std::optional<WeightedLists::Pick> GroupedNeighbours::pick(NodeIndex node, Key key, Random& random) const {
  const std::span<const Key> own = keys(node);
  const auto found = std::ranges::lower_bound(own, key);
  if (found == own.end() || *found != key) return std::nullopt;
  return lists_.pick(first_group_[node] + static_cast<std::size_t>(found - own.begin()), random);
}

Array<float> GroupedNeighbours::balanced_weights(const Graph& graph) {
  Array<float> weights(graph.arc_count());
  parallel_blocks(graph.node_count(), 4096, [&](std::size_t begin, std::size_t end) {
    std::vector<double> totals(std::max<std::size_t>(1, graph.relations.size()));
    for (std::size_t node = begin; node < end; ++node) {
      const ArcIndex first = graph.offsets[node];
      const ArcIndex last = graph.offsets[node + 1];
      for (ArcIndex arc = first; arc < last; ++arc) totals[graph.relation(arc)] += graph.weight(arc);
      for (ArcIndex arc = first; arc < last; ++arc) {
        weights[arc] = static_cast<float>(graph.weight(arc) / totals[graph.relation(arc)]);
      }
      for (ArcIndex arc = first; arc < last; ++arc) totals[graph.relation(arc)] = 0;
    }
  });
  return weights;
}

void RelationWalker::complete(WalkBatch& batch) const {
  batch.extend(
      [&](std::size_t walk, NodeIndex current) {
        return groups_.keys(current).empty()
                   ? std::nullopt
                   : std::optional(groups_.pick_any(current, batch.randoms[walk]).picked);
      },
      [&](std::size_t /*walk*/, WeightedLists::Pick picked) { return groups_.resolve(picked); });
}

}  // namespace amble
