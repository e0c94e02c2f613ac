#include "sampling/biased_walker.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/threads.h"

namespace amble {
namespace {

constexpr std::size_t kArcsPerBucket = 4;
// A list of up to this many neighbours is about one cache line, so it is searched without a hash table.
constexpr std::size_t kShortList = 16;
// Two shared buckets that hold no node. A full one sends a look-up to the sorted list, and an empty one ends
// it.
constexpr std::uint32_t kFullBucket = 0;
constexpr std::uint32_t kEmptyBucket = 1;

std::size_t buckets_for(std::size_t degree) {
  return degree / kArcsPerBucket + 1;
}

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
  Random random;
  /// Where the walk's next node goes, and where it is full.
  NodeIndex* next;
  const NodeIndex* end;
  NodeIndex previous;
  NodeIndex current;
  WeightedLists::Pick picked;
  /// The proposal is a neighbour of one of the two nodes, and is looked up among this one's.
  NodeIndex other;
  NodeIndex proposed;
  const Bucket* bucket;
  /// The proposal is accepted if its bias is above this.
  double height;
  /// The part of the bias 1 / p that ordinary proposals cover.
  double covered;
  std::uint32_t failures;
  /// Whether the proposal is the step back that is drawn separately, for the rest of 1 / p.
  bool is_outlier;
};

BiasedWalker::BiasedWalker(const Graph& graph, double p, double q)
    : graph_(graph),
      neighbours_(graph.offsets, graph.targets, graph.weights),
      return_bias_(1 / p),
      in_out_bias_(1 / q),
      envelope_(std::max(1.0, in_out_bias_)),
      simple_(!graph.directed && graph.weights.empty() && graph.relations.empty()),
      nodes_(graph.node_count()) {
  std::size_t buckets = kEmptyBucket + 1;
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    if (graph.degree(node) <= kShortList || !std::in_range<std::uint32_t>(buckets)) continue;
    nodes_[node].first_bucket = static_cast<std::uint32_t>(buckets);
    buckets += buckets_for(graph.degree(node));
  }
  Bucket empty = {};
  empty.fill(kNoNode);
  buckets_.assign(buckets, empty);
  buckets_[kFullBucket].fill(kNoNode - 1);
  parallel_blocks(graph.node_count(), 4096, [&](std::size_t begin, std::size_t end) {
    for (auto node = static_cast<NodeIndex>(begin); node < end; ++node) index_node(node);
  });
}

void BiasedWalker::index_node(NodeIndex node) {
  NodeStats& stats = nodes_[node];
  double to_neighbour = 0;
  double heaviest = 0;
  for (ArcIndex arc = graph_.offsets[node]; arc < graph_.offsets[node + 1]; ++arc) {
    Bucket& bucket = buckets_[bucket_of(node, graph_.targets[arc])];
    if (bucket.back() == kNoNode) *std::ranges::find(bucket, kNoNode) = graph_.targets[arc];
    if (arc > graph_.offsets[node] && graph_.targets[arc] != graph_.targets[arc - 1]) to_neighbour = 0;
    to_neighbour += graph_.weight(arc);
    stats.total += graph_.weight(arc);
    heaviest = std::max(heaviest, to_neighbour);
  }
  if (heaviest > 0) stats.heaviest_share = static_cast<float>(heaviest / stats.total);
}

inline std::size_t BiasedWalker::bucket_of(NodeIndex from, NodeIndex to) const {
  const std::uint64_t hash = to * 0x9E3779B1U;
  const std::uint32_t first = nodes_[from].first_bucket;
  return std::size_t{first} +
         select(first == kFullBucket, 0, (hash * buckets_for(graph_.degree(from))) >> 32U);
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

// With q > 1, only common neighbours of the two nodes can be accepted at heights from 1 / q to 1. Proposing
// those from the shorter list shrinks that band of the envelope by the ratio of the two degrees.
inline void BiasedWalker::propose(Trial& trial) const {
  const double share = nodes_[trial.current].heaviest_share;
  const double shorter = simple_ && in_out_bias_ < 1
                             ? std::min(static_cast<double>(graph_.degree(trial.previous)) * share, 1.0)
                             : 1;
  const bool swaps = shorter < 1;
  const double envelope = in_out_bias_ + (envelope_ - in_out_bias_) * shorter;
  trial.covered = std::array{envelope_, in_out_bias_}[swaps ? 1 : 0];
  trial.height =
      trial.random.fine_unit() * (envelope + (return_bias_ - std::min(return_bias_, trial.covered)) * share);
  trial.is_outlier = trial.height >= envelope;
  const NodeIndex from =
      select(trial.height >= trial.covered, select(swaps, trial.previous, trial.current), trial.current);
  trial.other = from ^ trial.previous ^ trial.current;
  trial.picked = neighbours_.pick(from, trial.random);
}

inline void BiasedWalker::look_up(Trial& trial) const {
  const NodeIndex drawn = neighbours_.resolve(trial.picked);
  trial.proposed = select(trial.is_outlier, trial.previous, drawn);
  // Where the answer does not matter, the empty bucket saves a cache miss.
  const bool matters = (trial.height >= std::min(in_out_bias_, 1.0)) != trial.is_outlier;
  trial.bucket =
      std::array{&buckets_[kEmptyBucket], &buckets_[bucket_of(trial.other, drawn)]}[matters ? 1 : 0];
  __builtin_prefetch(trial.bucket);
  __builtin_prefetch(&nodes_[drawn]);
  neighbours_.prefetch(drawn);
}

inline bool BiasedWalker::accepts(const Trial& trial) const {
  if (!simple_ && trial.is_outlier) {
    // The outlier's area was sized for the heaviest neighbour, and `previous` may weigh less.
    return (trial.height - envelope_) * nodes_[trial.current].total <
           (return_bias_ - envelope_) * weight_between(trial.current, trial.previous);
  }
  // Without branches, which would be mispredicted half the time.
  const auto below = [&](double factor) { return static_cast<NodeIndex>(trial.height < factor); };
  const NodeIndex onwards =
      select(holds(*trial.bucket, trial.other, trial.proposed), below(1), below(in_out_bias_));
  const NodeIndex back =
      static_cast<NodeIndex>(trial.is_outlier) | below(std::min(return_bias_, trial.covered));
  return select(trial.proposed == trial.previous, back, onwards) != 0;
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
  const double away = std::max(0.0, nodes_[current].total - near - back);
  const double uniform = random.fine_unit() * (back * return_bias_ + near + away * in_out_bias_);
  if (uniform >= back * return_bias_ + near) {
    // Finds none only when `away` is nothing but rounding error.
    if (const NodeIndex node = step_away(previous, current, away, random); node != kNoNode) return node;
  }
  return uniform < back * return_bias_ || chosen == kNoNode ? previous : chosen;
}

NodeIndex BiasedWalker::step_away(NodeIndex previous, NodeIndex current, double total, Random& random) const {
  const auto is_away = [&](NodeIndex node) { return node != previous && !linked(previous, node); };
  for (std::size_t draw = 0; draw < graph_.degree(current); ++draw) {
    if (const NodeIndex node = neighbours_.draw(current, random); is_away(node)) return node;
  }
  double uniform = random.fine_unit() * total;
  NodeIndex chosen = kNoNode;
  for (ArcIndex arc = graph_.offsets[current]; arc < graph_.offsets[current + 1] && uniform >= 0; ++arc) {
    if (!is_away(graph_.targets[arc])) continue;
    chosen = graph_.targets[arc];
    uniform -= graph_.weight(arc);
  }
  return chosen;
}

inline void BiasedWalker::conclude(Trial& trial) const {
  NodeIndex next = trial.proposed;
  bool moves = accepts(trial);
  trial.failures = select(moves, 0, trial.failures + 1);
  if (trial.failures > 12 &&
      trial.failures > std::min(graph_.degree(trial.previous), graph_.degree(trial.current)) / 4)
      [[unlikely]] {
    next = exact_step(trial.previous, trial.current, trial.random);
    moves = true;
    trial.failures = 0;
  }
  *trial.next = next;
  trial.next += static_cast<std::ptrdiff_t>(moves);
  trial.previous = select(moves, trial.current, trial.previous);
  trial.current = select(moves, next, trial.current);
}

void BiasedWalker::complete(WalkBatch& batch) const {
  std::vector<Trial> trials;
  for (std::size_t walk = 0; walk < batch.size(); ++walk) {
    NodeIndex* nodes = &batch.nodes[walk * batch.length];
    if (neighbours_.empty(nodes[0])) continue;
    nodes[1] = neighbours_.draw(nodes[0], batch.randoms[walk]);
    trials.push_back({batch.randoms[walk], nodes + 2, nodes + batch.length, nodes[0], nodes[1]});
  }
  // Each sweep makes one trial for every walk, so that a walk that is unlucky holds up no other.
  while (!trials.empty()) {
    for (std::size_t at = 0; at < trials.size();) {
      Trial& trial = trials[at];
      if (trial.next != trial.end && !neighbours_.empty(trial.current)) {
        propose(trial);
        ++at;
        continue;
      }
      const auto walk = static_cast<std::size_t>(trial.end - batch.nodes.data()) / batch.length - 1;
      batch.sizes[walk] = static_cast<std::uint32_t>(trial.next - batch[walk].data());
      trial = trials.back();
      trials.pop_back();
    }
    for (Trial& trial : trials) look_up(trial);
    for (Trial& trial : trials) conclude(trial);
  }
}

}  // namespace amble
