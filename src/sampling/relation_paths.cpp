#include "sampling/relation_paths.h"

#include <algorithm>

namespace amble {

RelationPaths::RelationPaths(const Graph& graph)
    : groups_(graph, GroupedNeighbours::By::kRelation), target_offsets_{0} {
  std::vector<std::vector<NodeIndex>> ends(std::max<std::size_t>(1, graph.relations.size()));
  for (ArcIndex arc = 0; arc < graph.arc_count(); ++arc)
    ends[graph.relation(arc)].push_back(graph.targets[arc]);
  std::vector<RelationIndex> listed_for(graph.node_count(), kNoRelation);
  for (std::size_t index = 0; index < ends.size(); ++index) {
    const auto relation = static_cast<RelationIndex>(index);
    for (const NodeIndex node : ends[relation]) {
      if (listed_for[node] != relation) target_nodes_.push_back(node);
      listed_for[node] = relation;
    }
    target_offsets_.push_back(target_nodes_.size());
  }
  targets_ = WeightedLists(target_offsets_, target_nodes_, {});
}

void RelationPaths::complete(WalkBatch& walks, std::span<RelationIndex> relations) const {
  walks.extend(
      [&](std::size_t walk, NodeIndex current) -> std::optional<WeightedLists::Pick> {
        if (groups_.keys(current).empty()) return std::nullopt;
        const auto [relation, picked] = groups_.pick_any(current, walks.randoms[walk]);
        relations[walk * walks.length + walks.sizes[walk] - 1] = relation;
        return picked;
      },
      [&](std::size_t /*walk*/, WeightedLists::Pick picked) { return groups_.resolve(picked); });
}

void RelationPaths::corrupt(std::span<RelationIndex> relations, Random& random) const {
  RelationIndex& replaced = relations[random.below(relations.size())];
  const std::uint64_t other = random.below(relation_count() - 1);
  replaced = static_cast<RelationIndex>(other < replaced ? other : other + 1);
}

}  // namespace amble
