#include "cluster/louvain.h"

#include <algorithm>
#include <deque>
#include <numeric>

#include "base/numbering.h"
#include "eval/seeded.h"

namespace amble {
namespace {

/// Sums of positive weights by community, which take no longer to clear than to fill.
class Tally {
 public:
  explicit Tally(std::size_t communities) : sums_(communities) {}

  void add(std::uint32_t community, float weight) {
    if (sums_[community] == 0) met_.push_back(community);
    sums_[community] += weight;
  }
  std::span<const std::uint32_t> met() const { return met_; }
  double operator[](std::uint32_t community) const { return sums_[community]; }
  void clear() {
    for (const std::uint32_t community : met_) sums_[community] = 0;
    met_.clear();
  }

 private:
  std::vector<double> sums_;
  std::vector<std::uint32_t> met_;
};

Communities numbered_from_zero(Communities communities) {
  Numbering numbering;
  numbering.reset(communities.count);
  for (std::uint32_t& community : communities.of_node) community = numbering.number(community);
  communities.count = numbering.size();
  return communities;
}

}  // namespace

Communities Communities::singletons(std::size_t nodes) {
  Communities communities{std::vector<std::uint32_t>(nodes), nodes};
  std::iota(communities.of_node.begin(), communities.of_node.end(), 0);
  return communities;
}

Communities Communities::merged(const Communities& coarser) const {
  Communities result{of_node, coarser.count};
  for (std::uint32_t& community : result.of_node) community = coarser.of_node[community];
  return result;
}

// As in the Leiden method, a node is looked at again only once a neighbour has moved.
Communities move_nodes(const SparseMatrix& weights, Communities start, double resolution, Random random,
                       const Control& control) {
  // A gain below this share of a node's weight may be rounding error, on which nodes could move for ever.
  constexpr double kLeastGain = 1e-6;
  constexpr std::size_t kVisitsBetweenPolls = 4096;
  std::vector<std::uint32_t>& community_of = start.of_node;
  std::vector<double> degrees(community_of.size());
  std::vector<double> volumes(start.count);
  for (std::size_t node = 0; node < degrees.size(); ++node) {
    degrees[node] = std::accumulate(weights.values(node).begin(), weights.values(node).end(), 0.0);
    volumes[community_of[node]] += degrees[node];
  }
  const double penalty = resolution / std::accumulate(degrees.begin(), degrees.end(), 0.0);
  const auto order = permutation<std::uint32_t>(degrees.size(), random);
  std::deque<std::uint32_t> waiting(order.begin(), order.end());
  std::vector<std::uint8_t> is_waiting(degrees.size(), 1);
  Tally ties(start.count);
  for (std::size_t visit = 0; !waiting.empty(); ++visit, waiting.pop_front()) {
    if (visit % kVisitsBetweenPolls == 0) control.throw_if_cancelled();
    const std::uint32_t node = waiting.front();
    const auto neighbours = weights.columns(node);
    ties.clear();
    for (std::size_t at = 0; at < neighbours.size(); ++at) {
      if (neighbours[at] != node) ties.add(community_of[neighbours[at]], weights.values(node)[at]);
    }
    const std::uint32_t own = community_of[node];
    volumes[own] -= degrees[node];
    const auto gain = [&](std::uint32_t to) { return ties[to] - penalty * degrees[node] * volumes[to]; };
    std::uint32_t best = own;
    for (const std::uint32_t other : ties.met()) {
      if (gain(other) > gain(best) + kLeastGain * degrees[node]) best = other;
    }
    volumes[best] += degrees[node];
    community_of[node] = best;
    is_waiting[node] = 0;
    if (best == own) continue;
    for (const std::uint32_t other : neighbours) {
      if (is_waiting[other] != 0 || community_of[other] == best) continue;
      is_waiting[other] = 1;
      waiting.push_back(other);
    }
  }
  return numbered_from_zero(std::move(start));
}

SparseMatrix aggregate(const SparseMatrix& weights, const Communities& communities) {
  std::vector<std::vector<std::uint32_t>> members(communities.count);
  for (std::uint32_t node = 0; node < communities.of_node.size(); ++node)
    members[communities.of_node[node]].push_back(node);
  std::vector<std::vector<std::pair<std::uint32_t, float>>> rows(communities.count);
  Tally ties(communities.count);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    ties.clear();
    for (const std::uint32_t node : members[row]) {
      for (std::size_t at = 0; at < weights.size(node); ++at)
        ties.add(communities.of_node[weights.columns(node)[at]], weights.values(node)[at]);
    }
    for (const std::uint32_t other : ties.met())
      rows[row].emplace_back(other, static_cast<float>(ties[other]));
  }
  SparseMatrix result(rows.size(), rows.size(), [&](std::size_t row) { return rows[row].size(); });
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t at = 0; at < rows[row].size(); ++at)
      std::tie(result.columns(row)[at], result.values(row)[at]) = rows[row][at];
  }
  return result;
}

Communities louvain(const SparseMatrix& weights, double resolution, Random random, const Control& control) {
  const std::size_t nodes = weights.row_count();
  Communities found = move_nodes(weights, Communities::singletons(nodes), resolution, random, control);
  if (found.count == nodes) return found;
  const Communities coarser = louvain(aggregate(weights, found), resolution, random.stream(nodes), control);
  // On the way back, nodes that the merging left in the wrong place move again (Rotta, Noack 2011).
  return move_nodes(weights, found.merged(coarser), resolution, random, control);
}

}  // namespace amble
