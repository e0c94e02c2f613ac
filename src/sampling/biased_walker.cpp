#include "sampling/biased_walker.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "base/threads.h"

namespace amble {
namespace {

constexpr std::size_t kArcsPerBucket = 4;
// A list of up to this many neighbours is about one cache line, so it is searched without a hash table.
constexpr std::size_t kShortList = 16;
// The bucket of all short lists, which stays empty.
constexpr std::uint32_t kNoBucket = 0;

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

BiasedWalker::BiasedWalker(const Graph& graph, double p, double q)
    : graph_(graph),
      neighbours_(graph.offsets, graph.targets, graph.weights),
      return_bias_(1 / p),
      in_out_bias_(1 / q),
      simple_(!graph.directed && graph.weights.empty() && graph.relations.empty()),
      first_buckets_(graph.node_count()),
      weights_(simple_ ? 0 : graph.node_count()) {
  std::size_t buckets = kNoBucket + 1;
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    if (graph.degree(node) <= kShortList || !std::in_range<std::uint32_t>(buckets)) continue;
    first_buckets_[node] = static_cast<std::uint32_t>(buckets);
    buckets += buckets_for(graph.degree(node));
  }
  Bucket empty = {};
  empty.fill(kNoNode);
  buckets_.assign(buckets, empty);
  parallel_blocks(graph.node_count(), 4096, [&](std::size_t begin, std::size_t end) {
    for (auto node = static_cast<NodeIndex>(begin); node < end; ++node) {
      if (first_buckets_[node] != kNoBucket) fill_buckets(node);
      if (!simple_) weights_[node] = weigh(node);
    }
  });
}

void BiasedWalker::fill_buckets(NodeIndex node) {
  for (const NodeIndex neighbour : graph_.neighbours(node)) {
    std::size_t bucket = bucket_of(node, neighbour);
    while (buckets_[bucket].back() != kNoNode) bucket = bucket_after(bucket, node);
    *std::ranges::find(buckets_[bucket], kNoNode) = neighbour;
  }
}

BiasedWalker::Weights BiasedWalker::weigh(NodeIndex node) const {
  double total = 0;
  double to_neighbour = 0;
  double heaviest = 0;
  for (ArcIndex arc = graph_.offsets[node]; arc < graph_.offsets[node + 1]; ++arc) {
    if (arc > graph_.offsets[node] && graph_.targets[arc] != graph_.targets[arc - 1]) to_neighbour = 0;
    to_neighbour += graph_.weight(arc);
    total += graph_.weight(arc);
    heaviest = std::max(heaviest, to_neighbour);
  }
  return {total, heaviest > 0 ? heaviest / total : 0};
}

inline std::size_t BiasedWalker::bucket_of(NodeIndex from, NodeIndex to) const {
  const std::uint64_t hash = to * 0x9E3779B1U;
  const std::uint32_t first = first_buckets_[from];
  return std::size_t{first} + select(first == kNoBucket, 0, (hash * buckets_for(graph_.degree(from))) >> 32U);
}

std::size_t BiasedWalker::bucket_after(std::size_t bucket, NodeIndex from) const {
  const std::size_t first = first_buckets_[from];
  return bucket + 1 == first + buckets_for(graph_.degree(from)) ? first : bucket + 1;
}

inline bool BiasedWalker::holds(std::size_t bucket, NodeIndex from, NodeIndex to) const {
  using Four = NodeIndex __attribute__((vector_size(16)));
  if (bucket == kNoBucket) return *first_not_below(graph_.neighbours(from), to) == to;
  for (;; bucket = bucket_after(bucket, from)) {
    const auto halves = std::bit_cast<std::array<Four, 2>>(buckets_[bucket]);
    const auto hits = std::bit_cast<std::array<std::uint64_t, 2>>((halves[0] == to) | (halves[1] == to));
    const bool found = (hits[0] | hits[1]) != 0;
    if (buckets_[bucket].back() == kNoNode) [[likely]] {
      return found;
    }
    if (found) return true;
  }
}

bool BiasedWalker::linked(NodeIndex from, NodeIndex to) const {
  return holds(bucket_of(from, to), from, to);
}

double BiasedWalker::weight_between(NodeIndex from, NodeIndex to) const {
  double weight = 0;
  auto arc = static_cast<ArcIndex>(first_not_below(graph_.neighbours(from), to) - graph_.targets.data());
  for (; arc < graph_.offsets[from + 1] && graph_.targets[arc] == to; ++arc) weight += graph_.weight(arc);
  return weight;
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
  const double total = simple_ ? static_cast<double>(graph_.degree(current)) : weights_[current].total;
  const double away = std::max(0.0, total - near - back);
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

struct BiasedWalker::Walk {
  Random random;
  /// Where its next node goes, and where it is full.
  NodeIndex* next;
  const NodeIndex* end;
  NodeIndex previous;
  NodeIndex current;
  /// In the tested band, a neighbour of this one of the two is proposed, and looked up among the other's.
  NodeIndex lister;
  NodeIndex proposed;
  /// Where the band of the step back ends, and where the tested band does, over 2^53.
  double back_top;
  double top;
  double height;
  WeightedLists::Pick picked;
  std::size_t bucket;
  std::uint32_t trials;
};

// Each sweep makes one trial for every walk, so that an unlucky walk holds up no other. Walks are sorted into
// lists by what they need next, since a branch on that would be mispredicted half the time.
class BiasedWalker::Sweeps {
 public:
  Sweeps(const BiasedWalker& walker, WalkBatch& batch)
      : walker_(walker),
        batch_(batch),
        sure_top_(std::min(walker.in_out_bias_, 1.0)),
        back_band_(std::max(walker.return_bias_ - sure_top_, 0.0)),
        tested_band_(std::abs(walker.in_out_bias_ - 1)),
        wants_common_(walker.in_out_bias_ < 1),
        walks_(batch.size()),
        lists_(4 * batch.size()) {}

  void run() {
    const auto list = [&](std::size_t index) { return lists_.data() + index * walks_.size(); };
    Walk** going = list(0);
    Walk** going_end = start(going);
    while (going != going_end) {
      Walk** const sure = list(1);
      Walk** const tested = list(2);
      Walk** const moving = list(3);
      const auto [sure_end, tested_end] = propose({going, going_end}, sure, tested);
      look_up({tested, tested_end});
      Walk** const moving_end = accept_tested({tested, tested_end}, accept_sure({sure, sure_end}, moving));
      if (!move({moving, moving_end}))
        going_end = std::remove_if(going, going_end, [](const Walk* walk) { return walk->end == nullptr; });
    }
  }

 private:
  using Walks = std::span<Walk* const>;

  Walk** start(Walk** going) {
    for (std::size_t index = 0; index < walks_.size(); ++index) {
      NodeIndex* nodes = &batch_.nodes[index * batch_.length];
      if (walker_.neighbours_.empty(nodes[0])) continue;
      Walk* walk = &walks_[index];
      *walk = {.random = batch_.randoms[index],
               .next = nodes + 1,
               .end = nodes + batch_.length,
               .current = nodes[0]};
      walk->proposed = walker_.neighbours_.draw(nodes[0], walk->random);
      if (move({&walk, 1})) *going++ = walk;
    }
    return going;
  }

  std::pair<Walk**, Walk**> propose(Walks going, Walk** sure, Walk** tested) const {
    // A good multiplier (Steele and Vigna, 2022) makes a second random number from the first.
    constexpr std::uint64_t kMultiplier = 0xD1342543DE82EF95ULL;
    for (Walk* walk : going) {
      const std::uint64_t bits = walk->random.bits();
      walk->height = static_cast<double>(bits >> 11U) * walk->top;
      const bool is_tested = walk->height > walk->back_top;
      walk->picked =
          walker_.neighbours_.pick(select(is_tested, walk->lister, walk->current), bits * kMultiplier);
      *sure = *tested = walk;
      sure += static_cast<std::ptrdiff_t>(!is_tested);
      tested += static_cast<std::ptrdiff_t>(is_tested);
    }
    return {sure, tested};
  }

  void look_up(Walks tested) const {
    for (Walk* walk : tested) {
      walk->proposed = walker_.neighbours_.resolve(walk->picked);
      walk->bucket = walker_.bucket_of(walk->lister ^ walk->previous ^ walk->current, walk->proposed);
      __builtin_prefetch(&walker_.buckets_[walk->bucket]);
    }
  }

  Walk** accept_sure(Walks sure, Walk** moving) const {
    for (Walk* walk : sure) {
      const bool goes_back = walk->height > sure_top_;
      walk->proposed = select(goes_back, walk->previous, walker_.neighbours_.resolve(walk->picked));
      fetch(walk->proposed);
      bool moves = true;
      if (walker_.return_bias_ < sure_top_) {
        moves = select(walk->proposed == walk->previous, walk->height < walker_.return_bias_ ? 1 : 0, 1) != 0;
      } else if (!walker_.simple_ && goes_back) {
        // The band was sized for the heaviest neighbour, and `previous` may weigh less.
        moves = (walk->height - sure_top_) * walker_.weights_[walk->current].total <
                back_band_ * walker_.weight_between(walk->current, walk->previous);
      }
      moving = add_if(moves, walk, moving);
    }
    return moving;
  }

  Walk** accept_tested(Walks tested, Walk** moving) const {
    for (Walk* walk : tested) {
      const NodeIndex other = walk->lister ^ walk->previous ^ walk->current;
      const bool suits = walker_.holds(walk->bucket, other, walk->proposed) == wants_common_;
      const bool moves = select(walk->proposed == walk->previous, 0, suits ? 1 : 0) != 0;
      fetch(select(moves, walk->proposed, other));
      moving = add_if(moves, walk, moving);
    }
    return moving;
  }

  Walk** add_if(bool moves, Walk* walk, Walk** moving) const {
    constexpr std::uint32_t kFewestTrials = 12;
    ++walk->trials;
    if (walk->trials > kFewestTrials && !moves &&
        walk->trials > std::min(walker_.graph_.degree(walk->previous), walker_.graph_.degree(walk->current)) /
                           4) [[unlikely]] {
      walk->proposed = walker_.exact_step(walk->previous, walk->current, walk->random);
      moves = true;
    }
    *moving = walk;
    return moving + static_cast<std::ptrdiff_t>(moves);
  }

  void fetch(NodeIndex node) const {
    __builtin_prefetch(&walker_.first_buckets_[node]);
    if (!walker_.simple_) __builtin_prefetch(&walker_.weights_[node]);
    walker_.neighbours_.prefetch(node);
  }

  // Returns whether all go on. With q > 1, only common neighbours pass the test. Proposing those from the
  // shorter list shrinks the tested band by the ratio of the two degrees.
  bool move(Walks moving) const {
    const bool may_swap = walker_.simple_ && wants_common_;
    const std::uint32_t swap_mask = may_swap ? ~0U : 0;
    bool all_go_on = true;
    for (Walk* walk : moving) {
      walk->previous = walk->current;
      *walk->next++ = walk->current = walk->proposed;
      walk->trials = 0;
      const auto degree = static_cast<std::uint32_t>(walker_.graph_.degree(walk->current));
      const auto before = static_cast<std::uint32_t>(walker_.graph_.degree(walk->previous));
      const double share = walker_.simple_ ? 1.0 / degree : walker_.weights_[walk->current].heaviest_share;
      const bool swaps = before < (degree & swap_mask);
      walk->lister = select(swaps, walk->previous, walk->current);
      walk->back_top = sure_top_ + back_band_ * share;
      const double listed = may_swap ? select(swaps, before, degree) * share : 1;
      walk->top = (walk->back_top + tested_band_ * listed) * 0x1p-53;
      if (walk->next != walk->end && degree > 0) [[likely]] {
        continue;
      }
      const auto index = static_cast<std::size_t>(walk - walks_.data());
      batch_.sizes[index] = static_cast<std::uint32_t>(walk->next - batch_[index].data());
      walk->end = nullptr;
      all_go_on = false;
    }
    return all_go_on;
  }

  const BiasedWalker& walker_;
  WalkBatch& batch_;
  double sure_top_;
  /// As if the step back had all the weight, and as if the current node's list were the one to propose from.
  double back_band_;
  double tested_band_;
  bool wants_common_;
  std::vector<Walk> walks_;
  std::vector<Walk*> lists_;
};

void BiasedWalker::complete(WalkBatch& batch) const {
  Sweeps(*this, batch).run();
}

}  // namespace amble
