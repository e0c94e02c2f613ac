// Sorts arcs into compressed rows without a cache miss for each. First they are dealt, straight into the
// graph's own arrays, to buckets of neighbouring sources; then each bucket is radix-sorted within the cache.
// Both steps keep the input's order, so repeated weights add up alike on any number of threads.
#include "graph/arcs.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>

#include "amble/error.h"
#include "base/memory.h"
#include "base/shown.h"
#include "base/threads.h"
#include "graph/relations.h"

namespace amble {
namespace {

constexpr unsigned kLocalBits = 16;
constexpr std::uint64_t kMinBucketArcs = std::uint64_t{1} << 15U;
constexpr std::uint64_t kBucketsWanted = 1024;
constexpr unsigned kMaxDigitBits = 11;

unsigned bits_for(std::uint64_t count) {
  return static_cast<unsigned>(std::bit_width(std::max<std::uint64_t>(count, 1) - 1));
}

struct Bucket {
  NodeIndex first_node = 0;
  NodeIndex nodes = 0;
  ArcIndex first_arc = 0;
  /// As dealt; after sorting, without the repeats.
  ArcIndex arcs = 0;
  std::uint64_t repeats = 0;
  /// When the input has no weights: which of the sorted arcs were repeated, and how often.
  std::vector<std::pair<ArcIndex, float>> counts;
};

/// Arcs as (source within the bucket, target, relation), and their weights if the input has any.
struct SortSpace {
  std::vector<std::uint64_t> keys, spare_keys;
  std::vector<float> weights, spare_weights;

  void sort(unsigned key_bits) {
    const unsigned widest = std::clamp(bits_for(keys.size()), 4U, kMaxDigitBits);
    const unsigned passes = (key_bits + widest - 1) / widest;
    spare_keys.resize(keys.size());
    spare_weights.resize(weights.size());
    for (unsigned pass = 0; pass < passes; ++pass) {
      const unsigned bits = (key_bits + passes - 1) / passes;
      sort_by_digit(pass * bits, (std::uint64_t{1} << bits) - 1);
    }
  }

  void sort_by_digit(unsigned shift, std::uint64_t mask) {
    std::vector<std::size_t> next(mask + 1);
    for (const std::uint64_t key : keys) ++next[key >> shift & mask];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), std::size_t{0});
    const bool weighted = !weights.empty();
    for (std::size_t from = 0; from < keys.size(); ++from) {
      const std::uint64_t key = keys[from];
      const std::size_t to = next[key >> shift & mask]++;
      spare_keys[to] = key;
      if (weighted) spare_weights[to] = weights[from];
    }
    keys.swap(spare_keys);
    weights.swap(spare_weights);
  }
};

class ArcSorter {
 public:
  ArcSorter(std::vector<LinkBlock> links, std::span<const RelationIndex> back, Graph& graph)
      : links_(std::move(links)),
        back_(back),
        graph_(graph),
        target_bits_(bits_for(graph.node_count())),
        relation_bits_(bits_for(graph.relations.size())),
        bin_shift_(std::max(target_bits_, kLocalBits) - kLocalBits),
        weighted_(std::ranges::any_of(links_, [](const LinkBlock& block) { return !block.weights.empty(); })),
        typed_(!graph.relations.empty()) {}

  std::uint64_t run(const Control& control) {
    plan_buckets();
    deal(control);
    graph_.offsets.assign(graph_.node_count() + std::size_t{1}, 0);
    std::vector<SortSpace> spaces(worker_count());
    parallel_for(buckets_.size(), [&](std::size_t bucket) {
      control.throw_if_cancelled();
      sort(buckets_[bucket], spaces[worker_index()]);
    });
    spaces.clear();
    locals_ = Array<std::uint16_t>();
    std::inclusive_scan(graph_.offsets.begin(), graph_.offsets.end(), graph_.offsets.begin());
    close_gaps();
    return std::transform_reduce(buckets_.begin(), buckets_.end(), std::uint64_t{0}, std::plus(),
                                 [](const Bucket& bucket) { return bucket.repeats; });
  }

 private:
  template <class Visit>
  void for_each_arc(const LinkBlock& block, std::size_t stride, Visit visit) const {
    for (std::size_t link = 0; link < block.size(); link += stride) {
      const NodeIndex source = block.source(link);
      const NodeIndex target = block.target(link);
      const RelationIndex relation = typed_ ? block.relations[link] : RelationIndex{0};
      const RelationIndex back = back_[relation];
      visit(source, target, relation, block.weight(link));
      if (back != kNoRelation && (source != target || back != relation)) {
        visit(target, source, back, block.weight(link));
      }
    }
  }

  /// Groups the nodes into buckets of about equally many arcs, judged from a sample.
  void plan_buckets() {
    constexpr std::size_t kStride = 61;
    const std::uint64_t nodes = graph_.node_count();
    const std::uint64_t bin_width = std::uint64_t{1} << bin_shift_;
    std::vector<std::uint64_t> bin_arcs((nodes + bin_width - 1) / bin_width);
    for (const LinkBlock& block : links_) {
      for_each_arc(block, kStride,
                   [&](NodeIndex source, auto...) { bin_arcs[source >> bin_shift_] += kStride; });
    }
    const std::uint64_t wanted =
        std::max(kMinBucketArcs, std::reduce(bin_arcs.begin(), bin_arcs.end()) / kBucketsWanted);
    std::uint64_t filled = wanted;
    for (std::size_t bin = 0; bin < bin_arcs.size(); ++bin) {
      if (filled >= wanted || buckets_.back().nodes + bin_width > std::uint64_t{1} << kLocalBits) {
        buckets_.push_back({.first_node = static_cast<NodeIndex>(bin * bin_width)});
        filled = 0;
      }
      filled += bin_arcs[bin];
      buckets_.back().nodes += static_cast<NodeIndex>(std::min(bin_width, nodes - bin * bin_width));
      bucket_of_bin_.push_back(static_cast<std::uint16_t>(buckets_.size() - 1));
    }
  }

  void deal(const Control& control) {
    const std::size_t blocks_in_share = links_.size() / (4 * worker_count()) + 1;
    std::vector<std::vector<ArcIndex>> next(links_.size() / blocks_in_share + 1,
                                            std::vector<ArcIndex>(buckets_.size()));
    const auto for_each_block = [&](auto body) {
      parallel_blocks(links_.size(), blocks_in_share, [&](std::size_t begin, std::size_t end) {
        for (std::size_t block = begin; block < end; ++block) {
          control.throw_if_cancelled();
          body(links_[block], next[begin / blocks_in_share]);
        }
      });
    };
    for_each_block([&](const LinkBlock& block, std::vector<ArcIndex>& counts) {
      for_each_arc(block, 1,
                   [&](NodeIndex source, auto...) { ++counts[bucket_of_bin_[source >> bin_shift_]]; });
    });
    allocate(place_shares(next));
    for_each_block([&](LinkBlock& block, std::vector<ArcIndex>& places) {
      for_each_arc(block, 1, [&](NodeIndex source, NodeIndex target, RelationIndex relation, float weight) {
        const ArcIndex arc = places[bucket_of_bin_[source >> bin_shift_]]++;
        locals_[arc] = static_cast<std::uint16_t>(source);
        graph_.targets[arc] = target;
        if (weighted_) graph_.weights[arc] = weight;
        if (typed_) graph_.arc_relations[arc] = relation;
      });
      block = {};
    });
    if (locals_.size() > kMinBucketArcs * 32) release_free_memory();
  }

  /// Turns each share's counts into the places of its first arcs, and returns the number of arcs.
  ArcIndex place_shares(std::vector<std::vector<ArcIndex>>& shares) {
    ArcIndex arcs = 0;
    for (std::size_t index = 0; index < buckets_.size(); ++index) {
      buckets_[index].first_arc = arcs;
      for (std::vector<ArcIndex>& share : shares) arcs += std::exchange(share[index], arcs);
      buckets_[index].arcs = arcs - buckets_[index].first_arc;
    }
    return arcs;
  }

  void allocate(ArcIndex arcs) {
    require_memory(arcs * (6 + (weighted_ ? 4 : 0) + (typed_ ? 2 : 0)) + graph_.ids.size() * sizeof(ArcIndex),
                   "the graph");
    parallel_for(4, [&](std::size_t array) {
      if (array == 0) graph_.targets.resize(arcs);
      if (array == 1 && typed_) graph_.arc_relations.resize(arcs);
      if (array == 2 && weighted_) graph_.weights.resize(arcs);
      if (array == 3) locals_.resize(arcs);
    });
  }

  void sort(Bucket& bucket, SortSpace& space) {
    space.keys.resize(bucket.arcs);
    for (ArcIndex index = 0; index < bucket.arcs; ++index) {
      const ArcIndex arc = bucket.first_arc + index;
      // The low 16 bits of the source are enough, as a bucket spans no more.
      const std::uint64_t local = static_cast<std::uint16_t>(locals_[arc] - bucket.first_node);
      space.keys[index] =
          (local << target_bits_ | graph_.targets[arc]) << relation_bits_ | graph_.relation(arc);
    }
    if (weighted_) {
      const auto weights = std::span(graph_.weights).subspan(bucket.first_arc, bucket.arcs);
      space.weights.assign(weights.begin(), weights.end());
    }
    space.sort(bits_for(bucket.nodes) + target_bits_ + relation_bits_);
    write_merged(bucket, space);
  }

  /// Writes the sorted arcs back without repeats, and each node's degree after its offset.
  void write_merged(Bucket& bucket, const SortSpace& space) {
    const std::span<const std::uint64_t> keys = space.keys;
    ArcIndex arc = bucket.first_arc;
    for (std::size_t first = 0, end = 0; first < keys.size(); first = end, ++arc) {
      const std::uint64_t key = keys[first];
      double weight = 0;
      for (; end < keys.size() && keys[end] == key; ++end) weight += weighted_ ? space.weights[end] : 1;
      const auto source =
          static_cast<NodeIndex>(bucket.first_node + (key >> (target_bits_ + relation_bits_)));
      const auto target = static_cast<NodeIndex>(key >> relation_bits_ & ((1ULL << target_bits_) - 1));
      const auto relation = static_cast<RelationIndex>(key & ((1U << relation_bits_) - 1));
      if (end - first > 1) {
        if (stands_for_link(graph_, source, target, relation)) bucket.repeats += end - first - 1;
        check_sum(weight, source, target);
        if (!weighted_) bucket.counts.emplace_back(arc - bucket.first_arc, static_cast<float>(weight));
      }
      ++graph_.offsets[source + std::size_t{1}];
      graph_.targets[arc] = target;
      if (weighted_) graph_.weights[arc] = static_cast<float>(weight);
      if (typed_) graph_.arc_relations[arc] = relation;
    }
    bucket.arcs = arc - bucket.first_arc;
  }

  void check_sum(double weight, NodeIndex source, NodeIndex target) const {
    if (weight <= std::numeric_limits<float>::max()) return;
    throw InputError(fmt::format("the links between {} and {} weigh more than 3.4e38; rescale the weights",
                                 shown(graph_.ids[source]), shown(graph_.ids[target])));
  }

  /// Moves the buckets together where repeats have left gaps.
  void close_gaps() {
    const ArcIndex arcs = graph_.offsets.back();
    const auto close = [&](auto& array) {
      if (array.empty() || array.size() == arcs) return;
      for (const Bucket& bucket : buckets_) {
        std::memmove(array.data() + graph_.offsets[bucket.first_node], array.data() + bucket.first_arc,
                     bucket.arcs * sizeof(array[0]));
      }
      array.resize(arcs);
      if (arcs < array.capacity() / 8 * 7) array.shrink_to_fit();
    };
    const bool repeats = graph_.targets.size() != arcs;
    close(graph_.targets);
    close(graph_.arc_relations);
    close(graph_.weights);
    if (repeats && !weighted_) gather_counts();
    if (std::ranges::all_of(graph_.weights, [](float weight) { return weight == 1; })) {
      graph_.weights = Array<float>();
    }
  }

  void gather_counts() {
    require_memory(graph_.arc_count() * sizeof(float), "the graph's weights");
    graph_.weights.assign(graph_.arc_count(), 1);
    parallel_for(buckets_.size(), [&](std::size_t index) {
      for (const auto& [arc, count] : buckets_[index].counts) {
        graph_.weights[graph_.offsets[buckets_[index].first_node] + arc] = count;
      }
    });
  }

  std::vector<LinkBlock> links_;
  std::span<const RelationIndex> back_;
  Graph& graph_;
  unsigned target_bits_;
  unsigned relation_bits_;
  /// Nodes that differ only in this many low bits form a bin, which is never split between buckets.
  unsigned bin_shift_;
  bool weighted_;
  bool typed_;
  std::vector<Bucket> buckets_;
  std::vector<std::uint16_t> bucket_of_bin_;
  Array<std::uint16_t> locals_;
};

}  // namespace

std::uint64_t build_arcs(std::vector<LinkBlock> links, std::span<const RelationIndex> back, Graph& graph,
                         const Control& control) {
  return ArcSorter(std::move(links), back, graph).run(control);
}

}  // namespace amble
