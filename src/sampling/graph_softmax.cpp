#include "sampling/graph_softmax.h"

#include <algorithm>
#include <numeric>

#include "base/threads.h"
#include "kernels/dense.h"
#include "kernels/neural.h"

namespace amble {
namespace {

void grow_tree(const Graph& graph, NodeIndex root, std::span<NodeIndex> parents) {
  std::ranges::fill(parents, kNoNode);
  parents[root] = root;
  std::vector<NodeIndex> queue = {root};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const NodeIndex neighbour : graph.neighbours(queue[next])) {
      if (parents[neighbour] != kNoNode) continue;
      parents[neighbour] = queue[next];
      queue.push_back(neighbour);
    }
  }
}

// The index of the first of the sorted values that is at least `wanted`, or else of the last. Unlike the
// standard search it has no branch to mispredict.
template <class Value>
std::size_t place_of(std::span<const Value> values, Value wanted) {
  std::size_t first = 0;
  for (std::size_t size = values.size(); size > 1; size -= size / 2) {
    first += size / 2 & (0 - static_cast<std::size_t>(values[first + size / 2 - 1] < wanted));
  }
  return first;
}

}  // namespace

float biased_score(const Matrix& table, std::size_t dimensions, NodeIndex from, NodeIndex to) {
  const float* first = table.row(from).data();
  const float* second = table.row(to).data();
  // The product of whole padded rows is quicker, but includes bias_a * bias_b, which is taken out again.
  return kernels::dot(first, second, table.columns()) + (1 - first[dimensions]) * second[dimensions];
}

GraphSoftmax::GraphSoftmax(const Graph& graph, const Matrix& table, std::size_t dimensions, Reach reach,
                           const Control& control)
    : graph_(graph), table_(table), dimensions_(dimensions) {
  if (reach == Reach::kLocal) return;
  const std::size_t nodes = graph.node_count();
  parents_.resize(nodes * nodes);
  parallel_for(nodes, [&](std::size_t root) {
    control.throw_if_cancelled();
    grow_tree(graph, static_cast<NodeIndex>(root), std::span(parents_).subspan(root * nodes, nodes));
  });
}

void GraphSoftmax::start(NodeIndex root, std::size_t walks, std::vector<Visit>& visits) const {
  // A hub offers new choices after every few walks.
  const std::size_t together = parents_.empty() && graph_.degree(root) > kMostChoices ? kMostChoices : walks;
  for (std::size_t first = 0; first < walks; first += together) {
    visits.push_back(
        {root, root, kNoVisit, static_cast<std::uint32_t>(std::min(together, walks - first)), 0});
  }
}

void GraphSoftmax::list_children(const Visit& visit, Random& random, std::vector<NodeIndex>& children) const {
  const std::span<const NodeIndex> neighbours = graph_.neighbours(visit.node);
  if (!parents_.empty()) {
    const NodeIndex* parents = &parents_[std::size_t{visit.root} * graph_.node_count()];
    std::ranges::copy_if(neighbours, std::back_inserter(children),
                         [&](NodeIndex node) { return parents[node] == visit.node; });
  } else if (neighbours.size() <= kMostChoices) {
    children.insert(children.end(), neighbours.begin(), neighbours.end());
  } else {
    for (std::size_t way = 0; way < kMostChoices; ++way)
      children.push_back(neighbours[random.below(neighbours.size())]);
  }
}

// Keeps the neighbours that lie further from the root, and returns their number.
std::size_t GraphSoftmax::keep_outward(const Visit& visit, std::span<NodeIndex> children) const {
  const bool beside_root = parents_.empty() && visit.parent != kNoVisit;
  const std::span<const NodeIndex> near = graph_.neighbours(visit.root);
  std::size_t kept = 0;
  NodeIndex last = kNoNode;
  for (const NodeIndex way : children) {
    // Arcs of several relations may lead to one node.
    const bool outward =
        way != last && way != visit.root && !(beside_root && near[place_of(near, way)] == way);
    children[kept] = last = way;
    kept += outward ? 1 : 0;
  }
  return kept;
}

// Counts how many of the visit's walks step to each of the choices.
void GraphSoftmax::choose(const Visit& visit, std::span<const NodeIndex> children, Random& random,
                          std::vector<std::uint32_t>& counts) const {
  counts.assign(children.size(), children.size() == 1 ? visit.walks : 0);
  if (children.size() <= 1) return;
  thread_local std::vector<float> from;
  thread_local std::vector<float> odds;
  from.assign(table_.row(visit.node).begin(), table_.row(visit.node).end());
  from[dimensions_] = 1;
  odds.resize(std::max(odds.size(), kernels::padded_width(children.size())));
  kernels::softmax_odds(from.data(), table_.data(), table_.columns(), children, odds.data());
  const std::span<float> sums(odds.data(), children.size());
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  for (std::uint32_t walk = 0; walk < visit.walks; ++walk) {
    ++counts[place_of<float>(sums, (1 - random.unit()) * sums.back())];
  }
}

// Takes one step from each visit from `begin` on. Each pass covers them all, so that cache misses overlap.
void GraphSoftmax::step(std::vector<Visit>& visits, std::size_t begin, bool may_stop, Random& random) const {
  thread_local std::vector<NodeIndex> children;
  thread_local std::vector<std::size_t> starts;
  thread_local std::vector<std::uint32_t> counts;
  const std::size_t end = visits.size();
  for (std::size_t at = begin; at < end; ++at) __builtin_prefetch(graph_.neighbours(visits[at].node).data());
  children.clear();
  starts.assign(1, 0);
  for (std::size_t at = begin; at < end; ++at) {
    list_children(visits[at], random, children);
    // Room for the parent.
    children.push_back(visits[at].node);
    starts.push_back(children.size());
  }
  constexpr std::size_t kAhead = 24;
  std::size_t fetched = 0;
  for (std::size_t at = begin; at < end; ++at) {
    const Visit visit = visits[at];
    const std::span<NodeIndex> room(children.data() + starts[at - begin],
                                    children.data() + starts[at - begin + 1]);
    for (; fetched < std::min(starts[at - begin + 1] + kAhead, children.size()); ++fetched) {
      kernels::prefetch_row(table_.row(children[fetched]).data(), table_.columns());
    }
    const std::size_t onward = keep_outward(visit, room.first(room.size() - 1));
    if (may_stop) room[onward] = visits[visit.parent].node;
    choose(visit, room.first(onward + (may_stop ? 1 : 0)), random, counts);
    if (may_stop) visits[at].stops = counts[onward];
    std::size_t size = visits.size();
    visits.resize(size + onward);
    for (std::size_t way = 0; way < onward; ++way) {
      visits[size] = {room[way], visit.root, static_cast<std::uint32_t>(at), counts[way], 0};
      size += counts[way] > 0 ? 1 : 0;
    }
    visits.resize(size);
  }
}

void GraphSoftmax::walk(std::vector<Visit>& visits, bool beyond_neighbours, Random& random) const {
  std::size_t begin = 0;
  for (std::size_t depth = 0; begin < visits.size() && (!parents_.empty() || depth < 2); ++depth) {
    const std::size_t end = visits.size();
    step(visits, begin, depth > (beyond_neighbours ? 1U : 0U), random);
    begin = end;
  }
  for (Visit& visit : std::span(visits).subspan(begin)) visit.stops = visit.walks;
}

}  // namespace amble
