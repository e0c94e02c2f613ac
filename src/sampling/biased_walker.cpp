#include "sampling/biased_walker.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/threads.h"

namespace amble {
namespace {

constexpr std::size_t kArcsPerBucket = 4;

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

NodeIndex select(bool condition, NodeIndex if_true, NodeIndex if_false) {
  return if_false ^ ((if_true ^ if_false) & (0U - static_cast<NodeIndex>(condition)));
}

}  // namespace

struct BiasedWalker::Trial {
  std::uint32_t walk;
  NodeIndex previous;
  NodeIndex current;
  WeightedLists::Pick picked;
  NodeIndex proposed;
  /// Whether the proposal is the extra chance of a step back, when its factor is above the ceiling.
  bool is_extra;
  const Bucket* bucket;
  /// The proposal stands if its factor is above this.
  double height;
  std::uint32_t failures;
};

BiasedWalker::BiasedWalker(const Graph& graph, double p, double q)
    : graph_(graph),
      neighbours_(graph.offsets, graph.targets, graph.weights),
      back_(1 / p),
      away_(1 / q),
      ceiling_(std::max(1.0, away_)),
      simple_(!graph.directed && graph.weights.empty() && graph.relations.empty()),
      buckets_(graph.arc_count() / kArcsPerBucket + graph.node_count()),
      node_weights_(graph.node_count()) {
  parallel_blocks(graph.node_count(), 4096, [&](std::size_t begin, std::size_t end) {
    for (auto node = static_cast<NodeIndex>(begin); node < end; ++node) index_node(node);
  });
}

void BiasedWalker::index_node(NodeIndex node) {
  NodeWeights& weights = node_weights_[node];
  const std::size_t first_bucket = graph_.offsets[node] / kArcsPerBucket + node;
  for (Bucket& bucket : std::span(buckets_).subspan(first_bucket, graph_.degree(node) / kArcsPerBucket + 1)) {
    bucket.fill(kNoNode);
  }
  double to_neighbour = 0;
  double heaviest = 0;
  for (ArcIndex arc = graph_.offsets[node]; arc < graph_.offsets[node + 1]; ++arc) {
    Bucket& bucket = buckets_[bucket_of(node, graph_.targets[arc])];
    if (bucket.back() == kNoNode) *std::ranges::find(bucket, kNoNode) = graph_.targets[arc];
    if (arc > graph_.offsets[node] && graph_.targets[arc] != graph_.targets[arc - 1]) to_neighbour = 0;
    to_neighbour += graph_.weight(arc);
    weights.total += graph_.weight(arc);
    heaviest = std::max(heaviest, to_neighbour);
  }
  if (heaviest > 0) weights.heaviest_share = heaviest / weights.total;
}

inline std::size_t BiasedWalker::bucket_of(NodeIndex from, NodeIndex to) const {
  const std::uint64_t hash = to * 0x9E3779B1U;
  return graph_.offsets[from] / kArcsPerBucket + from +
         ((hash * (graph_.degree(from) / kArcsPerBucket + 1)) >> 32U);
}

inline bool BiasedWalker::holds(const Bucket& bucket, NodeIndex from, NodeIndex to) const {
  using Four = NodeIndex __attribute__((vector_size(16)));
  const auto halves = std::bit_cast<std::array<Four, 2>>(bucket);
  const auto hits = std::bit_cast<std::array<std::uint64_t, 2>>((halves[0] == to) | (halves[1] == to));
  const bool found = (hits[0] | hits[1]) != 0;
  if (bucket.back() == kNoNode) [[likely]] {
    return found;
  }
  return found || *first_not_below(graph_.neighbours(from), to) == to;
}

bool BiasedWalker::linked(NodeIndex from, NodeIndex to) const {
  return holds(buckets_[bucket_of(from, to)], from, to);
}

double BiasedWalker::weight_between(NodeIndex from, NodeIndex to) const {
  double weight = 0;
  auto arc = static_cast<ArcIndex>(first_not_below(graph_.neighbours(from), to) - graph_.targets.data());
  for (; arc < graph_.offsets[from + 1] && graph_.targets[arc] == to; ++arc) weight += graph_.weight(arc);
  return weight;
}

inline void BiasedWalker::propose(Trial& trial, Random& random) const {
  const double extra =
      back_ > ceiling_ ? (back_ - ceiling_) * node_weights_[trial.current].heaviest_share : 0;
  trial.height = random.fine_unit() * (ceiling_ + extra);
  trial.is_extra = trial.height >= ceiling_;
  trial.picked = neighbours_.pick(trial.current, random);
}

inline void BiasedWalker::look_up(Trial& trial) const {
  const NodeIndex drawn = neighbours_.resolve(trial.picked);
  trial.proposed = select(trial.is_extra, trial.previous, drawn);
  trial.bucket = &buckets_[bucket_of(trial.previous, drawn)];
  __builtin_prefetch(trial.bucket);
  __builtin_prefetch(&node_weights_[drawn]);
  neighbours_.prefetch(drawn);
}

inline bool BiasedWalker::accepts(const Trial& trial) const {
  if (!simple_ && trial.is_extra) {
    // The extra chance was sized for the heaviest neighbour.
    return (trial.height - ceiling_) * node_weights_[trial.current].total <
           (back_ - ceiling_) * weight_between(trial.current, trial.previous);
  }
  // Looked up rather than branched on, since each case is a coin toss.
  const std::array factors = {away_, 1.0, back_, back_};
  const std::size_t near = holds(*trial.bucket, trial.previous, trial.proposed) ? 1 : 0;
  return trial.height < factors[near + (trial.proposed == trial.previous ? 2 : 0)];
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
    for (Trial& trial : trials) look_up(trial);
    for (Trial& trial : trials) {
      NodeIndex next = trial.proposed;
      bool moves = accepts(trial);
      trial.failures = select(moves, 0, trial.failures + 1);
      if (trial.failures > 12 &&
          trial.failures > std::min(graph_.degree(trial.previous), graph_.degree(trial.current)) / 4) {
        next = exact_step(trial.previous, trial.current, batch.randoms[trial.walk]);
        moves = true;
        trial.failures = 0;
      }
      batch.nodes[trial.walk * batch.length + batch.sizes[trial.walk]] = next;
      batch.sizes[trial.walk] += static_cast<std::uint32_t>(moves);
      trial.previous = select(moves, trial.current, trial.previous);
      trial.current = select(moves, next, trial.current);
    }
  }
}

}  // namespace amble
