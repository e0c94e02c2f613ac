#include "eval/pairs.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include <cmath>
#include <tuple>
#include <utility>

#include "amble/error.h"
#include "graph/id_lookup.h"
#include "graph/kinds.h"

namespace amble {
namespace {

constexpr std::size_t kStepsBetweenPolls = 65536;

bool has_arc(const Graph& graph, NodeIndex source, NodeIndex target) {
  return std::ranges::binary_search(graph.neighbours(source), target);
}

/// Nodes that could stand in for a link's target.
class TargetPools {
 public:
  TargetPools(const Graph& graph, const std::vector<bool>& usable)
      : graph_(graph), of_type_(std::max<std::size_t>(graph.type_names.size(), 1)) {
    for (NodeIndex node = 0; node < graph.node_count(); ++node) {
      if (usable[node]) of_type_[graph.type(node)].push_back(node);
    }
    if (graph.type_names.empty()) of_relation_ = relation_targets(graph);
    for (std::vector<NodeIndex>& pool : of_relation_)
      std::erase_if(pool, [&](NodeIndex node) { return !usable[node]; });
  }

  const std::vector<NodeIndex>& of(const Link& link) const {
    return link.relation < of_relation_.size() ? of_relation_[link.relation]
                                               : of_type_[graph_.type(link.target)];
  }

 private:
  const Graph& graph_;
  std::vector<std::vector<NodeIndex>> of_type_;
  std::vector<std::vector<NodeIndex>> of_relation_;
};

}  // namespace

bool are_linked(const Graph& graph, NodeIndex first, NodeIndex second) {
  return has_arc(graph, first, second) || (graph.directed && has_arc(graph, second, first));
}

bool has_link(const Graph& graph, const Link& link) {
  const auto ends = std::ranges::equal_range(graph.neighbours(link.source), link.target);
  return std::ranges::any_of(ends, [&](const NodeIndex& end) {
    return link.relation == kNoRelation ||
           graph.relation(static_cast<ArcIndex>(&end - graph.targets.data())) == link.relation;
  });
}

std::vector<Pair> linked_pairs(const Graph& graph, const std::optional<std::string>& relation) {
  const std::optional<RelationIndex> only = relation_named(graph, relation);
  const bool one_way_is_enough = !graph.directed && !only;
  std::vector<Pair> pairs;
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
      const NodeIndex target = graph.targets[arc];
      if (target == node || (one_way_is_enough && target < node) || (only && graph.relation(arc) != *only))
        continue;
      pairs.push_back(pair_of(node, target));
    }
  }
  if (!one_way_is_enough) std::ranges::sort(pairs);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  return pairs;
}

std::size_t wanted_pairs(std::size_t pairs, double test_share) {
  if (test_share <= 0 || test_share >= 1)
    throw InputError(mention("test_share") + " must be above 0 and below 1");
  if (pairs < 2) throw InputError("a split needs at least two linked pairs of nodes");
  const auto wanted = static_cast<std::size_t>(std::llround(test_share * static_cast<double>(pairs)));
  return std::clamp<std::size_t>(wanted, 1, pairs - 1);
}

PairSet hold_out_at_random(const Graph& graph, const SplitOptions& options, const Control& control) {
  std::vector<Pair> pairs = linked_pairs(graph, std::nullopt);
  std::vector<std::uint32_t> partners(graph.node_count());
  const auto partners_of = [&](Pair pair) {
    return std::tie(partners[pair >> 32U], partners[pair & kNoNode]);
  };
  for (const Pair pair : pairs) {
    auto [first, second] = partners_of(pair);
    ++first;
    ++second;
  }
  if (options.relation) pairs = linked_pairs(graph, options.relation);
  const std::size_t wanted = wanted_pairs(pairs.size(), options.test_share);

  Random random = Random(static_cast<std::uint64_t>(options.seed)).stream("held out");
  PairSet held(wanted);
  for (std::size_t left = pairs.size(); left > 0 && held.size() < wanted; --left) {
    if (left % kStepsBetweenPolls == 0) control.throw_if_cancelled();
    const Pair pair = std::exchange(pairs[random.below(left)], pairs[left - 1]);
    auto [first, second] = partners_of(pair);
    if (first == 1 || second == 1) continue;
    --first;
    --second;
    held.insert(pair);
  }
  if (held.empty()) throw InputError("no link can be held out: each is the last link of one of its nodes");
  if (held.size() < wanted) {
    control.note(fmt::format("Held out {} pairs, not {}: each of the others is some node's last link.",
                             held.size(), wanted));
  }
  return held;
}

std::vector<Link> links_in(const Graph& graph, const EdgeRows& rows) {
  const std::vector<NodeIndex> nodes = positions_in(graph.ids, rows.ids);
  absl::flat_hash_map<std::string, RelationIndex> by_name;
  for (const Relation& relation : graph.relations) by_name.emplace(relation.name, by_name.size());
  std::vector<RelationIndex> relations;
  for (const std::string& name : rows.relation_names) {
    relations.push_back(by_name.contains(name) ? by_name[name] : kNoRelation);
  }
  std::vector<Link> links(rows.sources.size());
  for (std::size_t row = 0; row < links.size(); ++row) {
    links[row] = {nodes[rows.sources[row]], nodes[rows.targets[row]],
                  rows.relations.empty() ? kNoRelation : relations[rows.relations[row]]};
  }
  return links;
}

std::vector<Link> draw_non_links(const Graph& graph, std::span<const Link> links,
                                 const std::vector<bool>& usable, std::int64_t seed, const Control& control) {
  constexpr int kTriesWithOwnSource = 64;
  constexpr int kTries = 256;
  std::vector<Link> known;
  std::ranges::copy_if(links, std::back_inserter(known),
                       [](const Link& link) { return link.source != kNoNode && link.target != kNoNode; });
  PairSet taken(2 * known.size());
  for (const Link& link : known) taken.insert(pair_of(link.source, link.target));
  const TargetPools pools(graph, usable);
  Random random = Random(static_cast<std::uint64_t>(seed)).stream("non-links");
  std::vector<Link> drawn;
  for (std::size_t index = 0; index < known.size(); ++index) {
    if (index % kStepsBetweenPolls == 0) control.throw_if_cancelled();
    const Link& link = known[index];
    const std::vector<NodeIndex>& pool = pools.of(link);
    for (int tries = 0; tries < kTries && !pool.empty(); ++tries) {
      const Link& donor = tries < kTriesWithOwnSource ? link : known[random.below(known.size())];
      if (donor.relation != link.relation || graph.type(donor.source) != graph.type(link.source)) continue;
      const NodeIndex target = pool[random.below(pool.size())];
      if (target == donor.source || are_linked(graph, donor.source, target)) continue;
      if (!taken.insert(pair_of(donor.source, target)).second) continue;
      drawn.push_back({donor.source, target, link.relation});
      break;
    }
  }
  if (drawn.size() < known.size()) {
    control.note(
        fmt::format("Found {} non-links for {} links: nearly all other pairs of their kind are linked.",
                    drawn.size(), known.size()));
  }
  return drawn;
}

}  // namespace amble
