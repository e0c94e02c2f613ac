#include "graph/arc_buckets.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/memory.h"
#include "base/threads.h"

namespace amble {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Dealing keeps a cache line open for each bucket, so there are about 2^this of them.
constexpr unsigned kBucketBits = 11;
/// A smaller bucket would sort no faster.
constexpr std::uint64_t kMinBucketArcs = std::uint64_t{1} << 15U;
/// With 32 for the target and 16 for the relation, this fills a key.
constexpr unsigned kMostSourceBits = 16;
/// The table of 2^this bins stays in the nearest cache.
constexpr unsigned kBinBits = 14;
/// Memory is given back in huge pages, so up to one of each run lingers.
constexpr double kPageBytes = 2 << 20U;

/// In as few whole bytes as leave few enough buckets, and at least four.
ArcKeys keys_of(const Graph& graph) {
  ArcKeys keys{.target_bits = bits_for(graph.node_count()),
               .relation_bits = bits_for(graph.relations.size())};
  const unsigned others = keys.bits();
  const unsigned fewest = others + std::max(keys.target_bits, kBucketBits) - kBucketBits;
  keys.source_bits = std::min(kMostSourceBits, std::max(32U, (fewest + 7) / 8 * 8) - others);
  return keys;
}

}  // namespace

ArcBuckets::ArcBuckets(std::vector<LinkBlock> links, std::span<const RelationIndex> back, const Graph& graph,
                       const Control& control)
    : back_(back),
      keys_(keys_of(graph)),
      typed_(!graph.relations.empty()),
      weighted_(std::ranges::any_of(links, [](const LinkBlock& block) { return !block.weights.empty(); })),
      key_bytes_(std::max(4U, (keys_.bits() + 7) / 8)),
      arc_bytes_(key_bytes_ + (weighted_ ? sizeof(float) : 0)),
      bin_shift_(std::min(kMostSourceBits, std::max(keys_.target_bits, kBinBits) - kBinBits)) {
  const std::uint64_t bytes = plan(links, graph.node_count()) * arc_bytes_;
  require_memory(bytes + graph.ids.size() * sizeof(ArcIndex), "the graph");
  // One run at a time is held beside its links. So many make that as little as the pages that linger.
  const auto runs = static_cast<std::size_t>(std::sqrt(static_cast<double>(bytes) / kPageBytes)) + 1;
  const std::size_t blocks = links.size() / runs + 1;
  for (std::size_t first = 0; first < links.size(); first += blocks) {
    deal_run(std::span(links).subspan(first, std::min(blocks, links.size() - first)), control);
    if (runs > 1) release_free_memory();
  }
}

template <class Visit>
void ArcBuckets::for_each_arc(const LinkBlock& block, std::size_t stride, Visit visit) const {
  // Copies, which the compiler need not load again after each byte that is written.
  const std::span<const NodeIndex> ends = block.ends;
  const RelationIndex* relations = typed_ ? block.relations.data() : nullptr;
  const std::span<const RelationIndex> backs = back_;
  for (std::size_t link = 0; link < ends.size() / 2; link += stride) {
    const NodeIndex source = ends[2 * link];
    const NodeIndex target = ends[2 * link + 1];
    const RelationIndex relation = relations == nullptr ? RelationIndex{0} : relations[link];
    const RelationIndex back = backs[relation];
    visit(source, target, relation, link);
    if (back != kNoRelation && (source != target || back != relation)) visit(target, source, back, link);
  }
}

/// Groups the nodes into buckets of about equally many arcs, and returns about how many all have.
std::uint64_t ArcBuckets::plan(std::span<const LinkBlock> links, std::uint64_t nodes) {
  // A sample is enough. A prime keeps out of step with any pattern in the file.
  constexpr std::size_t kStride = 251;
  const std::uint64_t bin_width = std::uint64_t{1} << bin_shift_;
  std::vector<std::uint64_t> bin_arcs((nodes + bin_width - 1) / bin_width);
  for (const LinkBlock& block : links) {
    for_each_arc(block, kStride, [&](NodeIndex source, NodeIndex, RelationIndex, std::size_t link) {
      bin_arcs[source >> bin_shift_] += std::min(kStride, block.size() - link);
    });
  }
  const std::uint64_t arcs = std::reduce(bin_arcs.begin(), bin_arcs.end());
  const std::uint64_t wanted = std::max(kMinBucketArcs, arcs >> kBucketBits);
  std::uint64_t filled = wanted;
  for (std::size_t bin = 0; bin < bin_arcs.size(); ++bin) {
    if (filled >= wanted || buckets_.back().nodes + bin_width > std::uint64_t{1} << keys_.source_bits) {
      buckets_.push_back({.first_node = static_cast<NodeIndex>(bin * bin_width)});
      filled = 0;
    }
    filled += bin_arcs[bin];
    buckets_.back().nodes += static_cast<NodeIndex>(std::min(bin_width, nodes - bin * bin_width));
    bucket_of_bin_.push_back(static_cast<std::uint16_t>(buckets_.size() - 1));
  }
  return arcs;
}

void ArcBuckets::deal_run(std::span<LinkBlock> links, const Control& control) {
  const std::size_t blocks_in_share = links.size() / (2 * worker_count()) + 1;
  // For each thread's share and each bucket, first its number of arcs and then the place of the next.
  std::vector<std::vector<std::size_t>> shares(links.size() / blocks_in_share + 1,
                                               std::vector<std::size_t>(buckets_.size()));
  const auto for_each_block = [&](auto body) {
    parallel_blocks(links.size(), blocks_in_share, [&](std::size_t begin, std::size_t end) {
      control.throw_if_cancelled();
      for (LinkBlock& block : links.subspan(begin, end - begin))
        body(block, shares[begin / blocks_in_share].data());
    });
  };
  for_each_block([&](const LinkBlock& block, std::size_t* arcs) { count(block, arcs); });
  Run& run = runs_.emplace_back(Run{.starts = {0}});
  std::size_t end = 0;
  for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
    for (std::vector<std::size_t>& share : shares) {
      const std::size_t arcs = std::exchange(share[bucket], end);
      buckets_[bucket].arcs += arcs;
      end += arcs * arc_bytes_;
    }
    run.starts.push_back(end);
  }
  // The last key is read as a whole word too.
  run.bytes = Slab<std::byte>(end + sizeof(std::uint64_t));
  for_each_block([&](LinkBlock& block, std::size_t* places) {
    deal(block, run.bytes.data(), places);
    block = {};
  });
}

void ArcBuckets::count(const LinkBlock& block, std::size_t* arcs) const {
  for_each_arc(block, 1,
               [arcs, buckets = bucket_of_bin_.data(), shift = bin_shift_](NodeIndex source, auto...) {
                 ++arcs[buckets[source >> shift]];
               });
}

void ArcBuckets::deal(const LinkBlock& block, std::byte* run, std::size_t* places) const {
  constexpr std::size_t kCacheLine = 64;
  const std::uint16_t* buckets = bucket_of_bin_.data();
  const unsigned shift = bin_shift_;
  const ArcKeys keys = keys_;
  const std::size_t key_bytes = key_bytes_;
  const std::size_t step = arc_bytes_;
  for_each_arc(block, 1, [&](NodeIndex source, NodeIndex target, RelationIndex relation, std::size_t link) {
    std::size_t& place = places[buckets[source >> shift]];
    std::byte* arc = run + std::exchange(place, place + step);
    __builtin_prefetch(arc + kCacheLine, 1);
    // Two halves that overlap write any number of bytes from four to eight.
    const std::uint64_t key = keys.key(source, target, relation);
    const auto low = static_cast<std::uint32_t>(key);
    const auto high = static_cast<std::uint32_t>(key >> (8 * (key_bytes - sizeof low)));
    std::memcpy(arc, &low, sizeof low);
    std::memcpy(arc + key_bytes - sizeof high, &high, sizeof high);
    if (step == key_bytes) return;
    const float weight = block.weight(link);
    std::memcpy(arc + key_bytes, &weight, sizeof weight);
  });
}

void ArcBuckets::release(std::size_t first, std::size_t end) {
  for (Run& run : runs_)
    release_pages(std::span(run.bytes.data(), run.bytes.size()), run.starts[first], run.starts[end]);
}

}  // namespace amble
