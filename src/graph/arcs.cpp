// Sorts arcs into compressed rows without a cache miss for each. First they are dealt to buckets of
// neighbouring sources; then each bucket is radix-sorted within the cache, and appended to the graph.
// Both steps keep the input's order, so repeated weights add up alike on any number of threads.
#include "graph/arcs.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "amble/error.h"
#include "base/memory.h"
#include "base/shown.h"
#include "base/threads.h"
#include "graph/arc_buckets.h"
#include "graph/relations.h"

namespace amble {
namespace {

/// The counters of a wider digit would not stay in the nearest cache.
constexpr unsigned kMaxDigitBits = 11;

/// What is sorted is as small as the input allows.
template <class Key>
struct PlainArc {
  Key key;
  static constexpr float weight = 1;  // NOLINT(readability-identifier-naming): as in WeightedArc
};

template <class Key>
struct WeightedArc {
  Key key;
  float weight;
};

/// One thread's room to sort a bucket in.
template <class Arc>
class RadixSorter {
 public:
  /// Valid until the next call.
  std::span<const Arc> sorted(const ArcBuckets& buckets, std::size_t index) {
    const ArcBuckets::Bucket& bucket = buckets.all()[index];
    if (room_.size() < 2 * bucket.arcs) room_ = Slab<Arc>(2 * bucket.arcs);
    std::span<Arc> arcs(room_.data(), bucket.arcs);
    std::span<Arc> spare(room_.data() + bucket.arcs, bucket.arcs);
    buckets.for_each(index, [arc = arcs.data()](std::uint64_t key, [[maybe_unused]] float weight) mutable {
      if constexpr (sizeof(Arc) > sizeof(Arc::key)) arc->weight = weight;
      arc++->key = static_cast<decltype(Arc::key)>(key);
    });
    const unsigned key_bits = buckets.keys().bits() - buckets.keys().source_bits + bits_for(bucket.nodes);
    const unsigned widest = std::clamp(bits_for(bucket.arcs), 4U, kMaxDigitBits);
    const unsigned passes = (key_bits + widest - 1) / widest;
    for (unsigned pass = 0; pass < passes; ++pass) {
      const unsigned bits = (key_bits + passes - 1) / passes;
      sort_by_digit(arcs, spare.data(), pass * bits, (1U << bits) - 1);
      std::swap(arcs, spare);
    }
    return arcs;
  }

 private:
  void sort_by_digit(std::span<const Arc> arcs, Arc* sorted, unsigned shift, std::uint32_t mask) {
    next_.assign(mask + 1, 0);
    std::size_t* next = next_.data();
    for (const Arc arc : arcs) ++next[arc.key >> shift & mask];
    std::exclusive_scan(next_.begin(), next_.end(), next_.begin(), std::size_t{0});
    for (const Arc arc : arcs) sorted[next[arc.key >> shift & mask]++] = arc;
  }

  Slab<Arc> room_;
  std::vector<std::size_t> next_;
};

/// A bucket's part of the graph's arrays.
struct MergedArcs {
  std::vector<NodeIndex> targets;
  std::vector<RelationIndex> relations;
  /// Empty when all weigh 1.
  std::vector<float> weights;
  std::uint64_t repeats = 0;
};

/// Writes to each page of room that an array has reserved. Many threads then share the cost of new pages.
template <class T>
void touch_room(Array<T>& array, std::size_t first, std::size_t count) {
  constexpr std::size_t kPage = 4096 / sizeof(T);
  T* room = array.data();
  for (std::size_t at = first; at < std::min(first + count, array.capacity()); at += kPage) room[at] = 0;
}

/// Room that repeats left unused is only address space, so it is worth a copy only if it is most of the
/// array.
template <class T>
void shrink_if_sparse(Array<T>& array) {
  if (array.size() < array.capacity() / 3) array.shrink_to_fit();
}

class ArcSorter {
 public:
  ArcSorter(ArcBuckets& buckets, Graph& graph) : buckets_(buckets), graph_(graph) {
    for (const ArcBuckets::Bucket& bucket : buckets.all()) dealt_ += bucket.arcs;
    graph.offsets.assign(graph.node_count() + std::size_t{1}, 0);
    graph.targets.reserve(dealt_);
    if (!graph.relations.empty()) graph.arc_relations.reserve(dealt_);
  }

  /// The graph grows a wave of buckets at a time, by the memory that those give back.
  template <class Arc>
  std::uint64_t run(const Control& control) {
    constexpr std::size_t kBucketsPerThread = 4;
    const std::span<const ArcBuckets::Bucket> buckets = buckets_.all();
    std::vector<RadixSorter<Arc>> sorters(worker_count());
    std::vector<MergedArcs> wave(std::min(buckets.size(), kBucketsPerThread * worker_count()));
    std::vector<ArcIndex> first_arcs(buckets.size());
    for (std::size_t first = 0; first < buckets.size(); first += wave.size()) {
      control.throw_if_cancelled();
      const std::size_t end = std::min(buckets.size(), first + wave.size());
      // Until repeats are merged, these are upper bounds.
      first_arcs[first] = graph_.arc_count();
      for (std::size_t at = first + 1; at < end; ++at)
        first_arcs[at] = first_arcs[at - 1] + buckets[at - 1].arcs;
      parallel_for(end - first, [&](std::size_t slot) {
        const std::size_t at = first + slot;
        merge(sorters[worker_index()].sorted(buckets_, at), buckets[at].first_node, wave[slot]);
        touch_room(graph_.targets, first_arcs[at], buckets[at].arcs);
        touch_room(graph_.weights, first_arcs[at], buckets[at].arcs);
      });
      buckets_.release(first, end);
      for (std::size_t at = first; at < end; ++at) first_arcs[at] = append(wave[at - first]);
    }
    parallel_for(buckets.size(), [&](std::size_t at) { settle_offsets(buckets[at], first_arcs[at]); });
    shrink_if_sparse(graph_.targets);
    shrink_if_sparse(graph_.arc_relations);
    shrink_if_sparse(graph_.weights);
    return repeats_;
  }

 private:
  /// Makes one arc of each set of repeats. A node with arcs gets the end of them in `merged` as its offset.
  template <class Arc>
  void merge(std::span<const Arc> arcs, NodeIndex first_node, MergedArcs& merged) const {
    const ArcKeys keys = buckets_.keys();
    const bool typed = !graph_.relations.empty();
    merged.targets.resize(arcs.size());
    merged.relations.resize(typed ? arcs.size() : 0);
    merged.weights.clear();
    merged.repeats = 0;
    ArcIndex* ends = &graph_.offsets[first_node + std::size_t{1}];
    NodeIndex* targets = merged.targets.data();
    std::size_t size = 0;
    for (std::size_t at = 0; at < arcs.size();) {
      const std::uint64_t key = arcs[at].key;
      const std::size_t first = at;
      double weight = arcs[at].weight;
      for (++at; at < arcs.size() && arcs[at].key == key; ++at) weight += arcs[at].weight;
      if (at - first > 1) merged.repeats += repeats_of(first_node, key, at - first, weight);
      if (static_cast<float>(weight) != 1) {
        if (merged.weights.empty()) merged.weights.resize(arcs.size(), 1);
        merged.weights[size] = static_cast<float>(weight);
      }
      if (typed) merged.relations[size] = keys.relation(key);
      targets[size] = keys.target(key);
      ends[keys.source(key)] = ++size;
    }
    merged.targets.resize(size);
    if (typed) merged.relations.resize(size);
    if (!merged.weights.empty()) merged.weights.resize(size);
  }

  /// How many links repeated an earlier one, if `count` arcs of this total weight have the key.
  std::uint64_t repeats_of(NodeIndex first_node, std::uint64_t key, std::size_t count, double weight) const {
    const ArcKeys keys = buckets_.keys();
    const NodeIndex source = first_node + keys.source(key);
    const NodeIndex target = keys.target(key);
    if (weight > std::numeric_limits<float>::max()) {
      throw InputError(fmt::format("the links between {} and {} weigh more than 3.4e38; rescale the weights",
                                   shown(graph_.ids[source]), shown(graph_.ids[target])));
    }
    return stands_for_link(graph_, source, target, keys.relation(key)) ? count - 1 : 0;
  }

  /// Returns the place of the first arc.
  ArcIndex append(const MergedArcs& merged) {
    const ArcIndex first = graph_.arc_count();
    const auto extend = [](auto& array, const auto& more) {
      array.insert(array.end(), more.begin(), more.end());
    };
    if (!merged.weights.empty() && graph_.weights.capacity() == 0) {
      // Weights that the input gave come out of the buckets' memory.
      if (!buckets_.weighted()) require_memory(dealt_ * sizeof(float), "the graph's weights");
      graph_.weights.reserve(dealt_);
      graph_.weights.resize(first, 1);
    }
    extend(graph_.targets, merged.targets);
    extend(graph_.arc_relations, merged.relations);
    extend(graph_.weights, merged.weights);
    if (!graph_.weights.empty()) graph_.weights.resize(graph_.arc_count(), 1);
    repeats_ += merged.repeats;
    return first;
  }

  void settle_offsets(const ArcBuckets::Bucket& bucket, ArcIndex first_arc) {
    ArcIndex end = 0;
    for (ArcIndex& offset :
         std::span(graph_.offsets).subspan(bucket.first_node + std::size_t{1}, bucket.nodes)) {
      end = std::max(end, offset);
      offset = first_arc + end;
    }
  }

  ArcBuckets& buckets_;
  Graph& graph_;
  ArcIndex dealt_ = 0;
  std::uint64_t repeats_ = 0;
};

}  // namespace

std::uint64_t build_arcs(std::vector<LinkBlock> links, std::span<const RelationIndex> back, Graph& graph,
                         const Control& control) {
  ArcBuckets buckets(std::move(links), back, graph, control);
  ArcSorter sorter(buckets, graph);
  const bool narrow = buckets.keys().bits() <= 32;
  if (buckets.weighted()) {
    return narrow ? sorter.run<WeightedArc<std::uint32_t>>(control)
                  : sorter.run<WeightedArc<std::uint64_t>>(control);
  }
  return narrow ? sorter.run<PlainArc<std::uint32_t>>(control) : sorter.run<PlainArc<std::uint64_t>>(control);
}

}  // namespace amble
