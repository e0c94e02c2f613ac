#include "sampling/metapath_walker.h"

#include <absl/container/flat_hash_set.h>

#include <tuple>

namespace amble {

MetapathWalker::MetapathWalker(const Graph& graph, std::vector<Metapath> paths, bool from_any_step)
    : graph_(graph), paths_(std::move(paths)) {
  for (std::uint32_t index = 0; index < paths_.size(); ++index) {
    const Metapath& path = paths_[index];
    Grouping& grouping = groupings_[static_cast<std::size_t>(path.by)];
    if (!grouping.neighbours) grouping.neighbours.emplace(graph, path.by);
    grouping.starts.resize(std::max(graph.relations.size(), graph.type_names.size()));
    for (std::uint32_t step = 0; step < (from_any_step ? path.steps.size() : 1); ++step) {
      grouping.starts[path.steps[step]].push_back({index, step});
    }
  }
}

template <class Visit>
void MetapathWalker::for_each_start(NodeIndex node, const Visit& visit) const {
  for (const Grouping& grouping : groupings_) {
    if (!grouping.neighbours) continue;
    for (const GroupedNeighbours::Key key : grouping.neighbours->keys(node)) {
      for (const Place place : grouping.starts[key]) {
        if (paths_[place.path].may_start(graph_, place.step, node)) visit(place);
      }
    }
  }
}

void MetapathWalker::complete(WalkBatch& batch) const {
  // A walk that can start nowhere keeps the first place, and ends there at once.
  std::vector<Place> places(batch.size());
  for (std::size_t walk = 0; walk < batch.size(); ++walk) {
    std::uint64_t seen = 0;
    for_each_start(batch[walk][0], [&](Place place) {
      if (batch.randoms[walk].below(++seen) == 0) places[walk] = place;
    });
  }
  const auto neighbours = [&](Place place) -> const GroupedNeighbours& {
    return groupings_[static_cast<std::size_t>(paths_[place.path].by)].neighbours.value();
  };
  batch.extend(
      [&](std::size_t walk, NodeIndex current) -> std::optional<WeightedLists::Pick> {
        const Place place = places[walk];
        const Metapath& path = paths_[place.path];
        if (!path.may_start(graph_, place.step, current)) return std::nullopt;
        return neighbours(place).pick(current, path.steps[place.step], batch.randoms[walk]);
      },
      [&](std::size_t walk, WeightedLists::Pick picked) {
        places[walk] = after(places[walk]);
        return neighbours(places[walk]).resolve(picked);
      });
}

std::vector<bool> MetapathWalker::reachable() const {
  std::vector<bool> reached(graph_.node_count());
  std::vector<std::pair<NodeIndex, Place>> open;
  absl::flat_hash_set<std::tuple<NodeIndex, std::uint32_t, std::uint32_t>> opened;
  for (NodeIndex node = 0; node < graph_.node_count(); ++node) {
    for_each_start(node, [&](Place /*place*/) { reached[node] = true; });
  }
  // Usually every node can start a walk, and there is nothing to search for.
  bool all_reached = true;
  for (NodeIndex node = 0; node < graph_.node_count(); ++node) {
    all_reached = all_reached && (reached[node] || (!graph_.directed && graph_.degree(node) == 0));
  }
  for (NodeIndex start = 0; start < graph_.node_count() && !all_reached; ++start) {
    const auto visit = [&](NodeIndex node, Place place) {
      reached[node] = true;
      if (opened.emplace(node, place.path, place.step).second) open.emplace_back(node, place);
    };
    for_each_start(start, [&](Place place) { visit(start, place); });
    while (!open.empty()) {
      const auto [node, place] = open.back();
      open.pop_back();
      if (!paths_[place.path].may_start(graph_, place.step, node)) continue;
      for (ArcIndex arc = graph_.offsets[node]; arc < graph_.offsets[node + 1]; ++arc) {
        if (paths_[place.path].follows(graph_, place.step, arc)) visit(graph_.targets[arc], after(place));
      }
    }
  }
  return reached;
}

}  // namespace amble
