#pragma once

#include <bit>
#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

#include "base/slab.h"
#include "graph/draft.h"

namespace amble {

/// How many bits number `count` things.
inline unsigned bits_for(std::uint64_t count) {
  return count == 0 ? 0 : static_cast<unsigned>(std::bit_width(count - 1));
}

/// An arc as one number that sorts as the graph does: its source within its bucket, its target, its relation.
struct ArcKeys {
  unsigned source_bits = 0;
  unsigned target_bits = 0;
  unsigned relation_bits = 0;

  unsigned bits() const { return source_bits + target_bits + relation_bits; }
  std::uint64_t mask() const { return ~std::uint64_t{0} >> (64 - bits()); }
  std::uint64_t key(std::uint64_t source, NodeIndex target, RelationIndex relation) const {
    return (source << target_bits | target) << relation_bits | relation;
  }
  NodeIndex source(std::uint64_t key) const {
    return static_cast<NodeIndex>(key >> (target_bits + relation_bits));
  }
  NodeIndex target(std::uint64_t key) const {
    return static_cast<NodeIndex>(key >> relation_bits & ((std::uint64_t{1} << target_bits) - 1));
  }
  RelationIndex relation(std::uint64_t key) const {
    return static_cast<RelationIndex>(key & ((1U << relation_bits) - 1));
  }
};

/// The arcs of some links, dealt to buckets of neighbouring sources, each small enough to sort in the cache.
/// They take about the memory that the links gave up, and give it up in turn as the buckets are used.
class ArcBuckets {
 public:
  struct Bucket {
    NodeIndex first_node = 0;
    NodeIndex nodes = 0;
    ArcIndex arcs = 0;
  };

  /// `back` is what settle_relations() returned.
  ArcBuckets(std::vector<LinkBlock> links, std::span<const RelationIndex> back, const Graph& graph,
             const Control& control);

  std::span<const Bucket> all() const { return buckets_; }
  ArcKeys keys() const { return keys_; }
  bool weighted() const { return weighted_; }

  /// Calls `visit(key, weight)` for a bucket's arcs, in the order of their links.
  template <class Visit>
  void for_each(std::size_t bucket, Visit visit) const {
    const std::uint64_t first_key = keys_.key(buckets_[bucket].first_node, 0, 0);
    const std::uint64_t mask = keys_.mask();
    const std::size_t key_bytes = key_bytes_;
    const std::size_t step = arc_bytes_;
    for (const Run& run : runs_) {
      const std::byte* const end = run.bytes.data() + run.starts[bucket + 1];
      for (const std::byte* arc = run.bytes.data() + run.starts[bucket]; arc != end; arc += step) {
        std::uint64_t key = 0;
        float weight = 1;
        std::memcpy(&key, arc, sizeof key);
        if (step > key_bytes) std::memcpy(&weight, arc + key_bytes, sizeof weight);
        // Only the source's low bits were kept, which is enough as a bucket spans no more.
        visit((key - first_key) & mask, weight);
      }
    }
  }

  /// Gives back the memory of these buckets. Those before `first` have been released already.
  void release(std::size_t first, std::size_t end);

 private:
  /// The arcs of some blocks of links, bucket after bucket. Each is its key's low bytes, and any weight.
  struct Run {
    Slab<std::byte> bytes;
    std::vector<std::size_t> starts;
  };

  template <class Visit>
  void for_each_arc(const LinkBlock& block, std::size_t stride, Visit visit) const;
  std::uint64_t plan(std::span<const LinkBlock> links, std::uint64_t nodes);
  void deal_run(std::span<LinkBlock> links, const Control& control);
  void count(const LinkBlock& block, std::size_t* arcs) const;
  void deal(const LinkBlock& block, std::byte* run, std::size_t* places) const;

  std::span<const RelationIndex> back_;
  ArcKeys keys_;
  bool typed_;
  bool weighted_;
  std::size_t key_bytes_;
  std::size_t arc_bytes_;
  /// Nodes that differ only in this many low bits form a bin, which is never split between buckets.
  unsigned bin_shift_;
  std::vector<std::uint16_t> bucket_of_bin_;
  std::vector<Bucket> buckets_;
  std::vector<Run> runs_;
};

}  // namespace amble
