#include "sampling/biased_walker.h"

#include <algorithm>
#include <utility>

#include "base/threads.h"

namespace amble {
namespace {

constexpr std::size_t kArcsPerFilterWord = 4;

// Like std::lower_bound, but with no branch to mispredict. The list must not be empty.
const NodeIndex* first_not_below(std::span<const NodeIndex> sorted, NodeIndex node) {
  const NodeIndex* first = sorted.data();
  for (std::size_t size = sorted.size(); size > 1;) {
    const std::size_t half = size / 2;
    first += first[half - 1] < node ? half : 0;
    size -= half;
  }
  return first;
}

}  // namespace

struct BiasedWalker::Trial {
  std::uint32_t walk;
  NodeIndex previous;
  NodeIndex current;
  /// kNoNode stands for the extra chance of a step back, when its factor is above the ceiling.
  NodeIndex proposed;
  /// The proposal stands if its factor is above this.
  double height;
  std::uint64_t failures;
};

BiasedWalker::BiasedWalker(const Graph& graph, double p, double q)
    : graph_(graph),
      neighbours_(graph.offsets, graph.targets, graph.weights),
      back_(1 / p),
      away_(1 / q),
      ceiling_(std::max(1.0, away_)),
      filter_(graph.arc_count() / kArcsPerFilterWord + graph.node_count()),
      node_weights_(graph.node_count()) {
  parallel_blocks(graph.node_count(), 4096, [&](std::size_t begin, std::size_t end) {
    for (auto node = static_cast<NodeIndex>(begin); node < end; ++node) index_node(node);
  });
}

void BiasedWalker::index_node(NodeIndex node) {
  NodeWeights& weights = node_weights_[node];
  double to_neighbour = 0;
  for (ArcIndex arc = graph_.offsets[node]; arc < graph_.offsets[node + 1]; ++arc) {
    const auto [word, bits] = probe(node, graph_.targets[arc]);
    filter_[static_cast<std::size_t>(word - filter_.data())] |= bits;
    if (arc > graph_.offsets[node] && graph_.targets[arc] != graph_.targets[arc - 1]) to_neighbour = 0;
    to_neighbour += graph_.weight(arc);
    weights.total += graph_.weight(arc);
    weights.heaviest = std::max(weights.heaviest, to_neighbour);
  }
}

BiasedWalker::FilterProbe BiasedWalker::probe(NodeIndex from, NodeIndex to) const {
  const std::uint64_t hash = Random::mix(to);
  const std::uint64_t words = graph_.degree(from) / kArcsPerFilterWord + 1;
  const auto bit = [&](unsigned shift) { return std::uint64_t{1} << ((hash >> shift) & 63U); };
  return {&filter_[graph_.offsets[from] / kArcsPerFilterWord + from + (((hash >> 32U) * words) >> 32U)],
          bit(0) | bit(6) | bit(12)};
}

bool BiasedWalker::linked(NodeIndex from, NodeIndex to) const {
  const auto [word, bits] = probe(from, to);
  return (*word & bits) == bits && *first_not_below(graph_.neighbours(from), to) == to;
}

double BiasedWalker::weight_between(NodeIndex from, NodeIndex to) const {
  double weight = 0;
  auto arc = static_cast<ArcIndex>(first_not_below(graph_.neighbours(from), to) - graph_.targets.data());
  for (; arc < graph_.offsets[from + 1] && graph_.targets[arc] == to; ++arc) weight += graph_.weight(arc);
  return weight;
}

void BiasedWalker::propose(Trial& trial, Random& random) const {
  double extra = 0;
  if (back_ > ceiling_) {
    const NodeWeights weights = node_weights_[trial.current];
    extra = (back_ - ceiling_) * weights.heaviest / weights.total;
  }
  trial.height = random.fine_unit() * (ceiling_ + extra);
  trial.proposed = neighbours_.draw(trial.current, random);
  if (trial.height >= ceiling_) {
    trial.proposed = kNoNode;
    trial.height = (trial.height - ceiling_) / extra;
  }
}

bool BiasedWalker::accepts(const Trial& trial) const {
  if (trial.proposed == kNoNode) {
    if (!graph_.directed && graph_.weights.empty() && graph_.relations.empty()) return true;
    return trial.height * node_weights_[trial.current].heaviest <
           weight_between(trial.current, trial.previous);
  }
  if (trial.proposed == trial.previous) return trial.height < back_;
  const auto [word, bits] = probe(trial.previous, trial.proposed);
  const bool if_away = trial.height < away_;
  // One rarely taken branch, rather than three that are coin tosses.
  if ((static_cast<int>((*word & bits) == bits) & static_cast<int>(if_away != (trial.height < 1))) == 0) {
    return if_away;
  }
  return if_away != (*first_not_below(graph_.neighbours(trial.previous), trial.proposed) == trial.proposed);
}

NodeIndex BiasedWalker::exact_step(NodeIndex previous, NodeIndex current, Random& random) const {
  const bool from_previous = graph_.degree(previous) < graph_.degree(current);
  double near = 0;
  NodeIndex chosen = kNoNode;
  NodeIndex last = kNoNode;
  for (const NodeIndex node : graph_.neighbours(from_previous ? previous : current)) {
    if (std::exchange(last, node) == node || node == previous) continue;
    if (!linked(from_previous ? current : previous, node)) continue;
    const double weight = weight_between(current, node);
    near += weight;
    if (random.fine_unit() * near <= weight) chosen = node;
  }
  const double back = weight_between(current, previous);
  const double away = std::max(0.0, node_weights_[current].total - near - back);
  const double dart = random.fine_unit() * (back * back_ + near + away * away_);
  if (dart >= back * back_ + near) {
    // Finds none only when `away` is nothing but rounding error.
    if (const NodeIndex node = step_away(previous, current, away, random); node != kNoNode) return node;
  }
  return dart < back * back_ || chosen == kNoNode ? previous : chosen;
}

NodeIndex BiasedWalker::step_away(NodeIndex previous, NodeIndex current, double total, Random& random) const {
  const auto is_away = [&](NodeIndex node) { return node != previous && !linked(previous, node); };
  for (std::size_t draw = 0; draw < graph_.degree(current); ++draw) {
    if (const NodeIndex node = neighbours_.draw(current, random); is_away(node)) return node;
  }
  double dart = random.fine_unit() * total;
  NodeIndex chosen = kNoNode;
  for (ArcIndex arc = graph_.offsets[current]; arc < graph_.offsets[current + 1] && dart >= 0; ++arc) {
    if (!is_away(graph_.targets[arc])) continue;
    chosen = graph_.targets[arc];
    dart -= graph_.weight(arc);
  }
  return chosen;
}

void BiasedWalker::complete(WalkBatch& batch) const {
  std::vector<Trial> trials;
  for (std::uint32_t walk = 0; walk < batch.size(); ++walk) {
    const NodeIndex start = batch[walk][0];
    if (neighbours_.empty(start)) continue;
    const NodeIndex second = neighbours_.draw(start, batch.randoms[walk]);
    batch.nodes[walk * batch.length + batch.sizes[walk]++] = second;
    trials.push_back({.walk = walk, .previous = start, .current = second});
  }
  const auto ended = [&](const Trial& trial) {
    return batch.sizes[trial.walk] == batch.length || neighbours_.empty(trial.current);
  };
  // Each sweep makes one trial for every walk, so that a walk that is unlucky holds up no other.
  for (std::erase_if(trials, ended); !trials.empty(); std::erase_if(trials, ended)) {
    for (Trial& trial : trials) propose(trial, batch.randoms[trial.walk]);
    for (Trial& trial : trials) {
      NodeIndex next = trial.proposed == kNoNode ? trial.previous : trial.proposed;
      bool moves = accepts(trial);
      trial.failures = moves ? 0 : trial.failures + 1;
      if (trial.failures > 8 &&
          trial.failures > std::min(graph_.degree(trial.previous), graph_.degree(trial.current)) / 4) {
        next = exact_step(trial.previous, trial.current, batch.randoms[trial.walk]);
        moves = true;
        trial.failures = 0;
      }
      batch.nodes[trial.walk * batch.length + batch.sizes[trial.walk]] = next;
      batch.sizes[trial.walk] += moves ? 1 : 0;
      const NodeIndex mask = moves ? ~0U : 0U;
      trial.previous ^= (trial.previous ^ trial.current) & mask;
      trial.current ^= (trial.current ^ next) & mask;
    }
  }
}

}  // namespace amble
