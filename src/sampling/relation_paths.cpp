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
}

void RelationPaths::draw(std::span<const NodeIndex> roots, std::size_t each, std::size_t longest,
                         Random& random, RelationWalks& walks) const {
  const std::size_t count = roots.size() * each;
  walks.longest = longest;
  walks.steps.assign(count, 0);
  walks.relations.resize(count * longest);
  walks.nodes.resize(count * (longest + 1));
  for (std::size_t root = 0; root < roots.size(); ++root)
    std::fill_n(&walks.nodes[root * each], each, roots[root]);
  thread_local std::vector<WeightedLists::Pick> scratch;
  scratch.resize(count);
  const std::span<WeightedLists::Pick> picks = scratch;
  // A copy stays in a register.
  Random own = random;
  for (std::size_t step = 0; step < longest; ++step) {
    const NodeIndex* here = &walks.nodes[step * count];
    // All pick before any reads its node, so that their cache misses overlap.
    for (std::size_t walk = 0; walk < count; ++walk) {
      if (groups_.keys(here[walk]).empty()) continue;
      const auto [relation, picked] = groups_.pick_any(here[walk], own);
      walks.relations[walk * longest + step] = relation;
      ++walks.steps[walk];
      picks[walk] = {picked.entry, picked.coin};
    }
    for (std::size_t walk = 0; walk < count; ++walk) {
      walks.nodes[(step + 1) * count + walk] =
          walks.steps[walk] > step ? groups_.resolve(picks[walk]) : here[walk];
    }
  }
  random = own;
}

Corruption RelationPaths::draw_corruption(Random& random) const {
  const std::uint64_t first = random.below(relation_count());
  const std::uint64_t other = random.below(relation_count() - 1);
  const std::uint64_t second = other + (other >= first ? 1 : 0);
  return {static_cast<std::uint32_t>(random.bits()), static_cast<RelationIndex>(first),
          static_cast<RelationIndex>(second)};
}

}  // namespace amble
