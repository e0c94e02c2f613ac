#include "sampling/walker.h"

#include <algorithm>
#include <limits>

#include "base/threads.h"
#include "sampling/shuffle.h"

namespace amble {
namespace {

void add_visits(const WalkBatch& batch, std::span<std::uint32_t> counts) {
  for (std::size_t walk = 0; walk < batch.size(); ++walk) {
    if (batch.sizes[walk] == 1) continue;
    for (const NodeIndex node : batch[walk]) ++counts[node];
  }
}

}  // namespace

void PlainWalker::complete(WalkBatch& batch) const {
  batch.extend(
      [&](std::size_t walk, NodeIndex current) {
        return neighbours_.empty(current) ? std::nullopt
                                          : std::optional(neighbours_.pick(current, batch.randoms[walk]));
      },
      [&](std::size_t /*walk*/, WeightedLists::Pick picked) {
        const NodeIndex node = neighbours_.resolve(picked);
        neighbours_.prefetch(node);
        return node;
      });
}

WalkBatch WalkPlan::make(std::uint64_t begin, std::uint64_t end) const {
  const std::size_t count = end - begin;
  WalkBatch batch{length, std::vector<NodeIndex>(count * length), std::vector<std::uint32_t>(count, 1),
                  std::vector<Random>(count)};
  for (std::size_t walk = 0; walk < count; ++walk) {
    const Random pass = random.stream((begin + walk) / node_count);
    const std::uint64_t turn = (begin + walk) % node_count;
    batch.nodes[walk * length] = static_cast<NodeIndex>(shuffled(turn, node_count, pass));
    batch.randoms[walk] = pass.stream(turn);
  }
  walker.complete(batch);
  return batch;
}

Array<std::uint32_t> count_visits(const WalkPlan& plan, const Control& control) {
  // A sample of the walks is accurate enough, and keeps the counts within 32 bits.
  constexpr std::uint64_t kFewestVisits = 16;
  const std::uint64_t wanted = std::max(plan.size() / 20, plan.node_count * kFewestVisits / plan.length);
  const std::uint64_t walks = std::min<std::uint64_t>(
      {wanted + 1, std::uint64_t{plan.node_count}, std::numeric_limits<std::uint32_t>::max() / plan.length});
  // Threads would contend for the counters of hubs, so all make the walks and a few count them, each with
  // counters of its own.
  constexpr std::uint64_t kBatch = 64;
  std::vector<Array<std::uint32_t>> counts(std::min<std::size_t>(worker_count(), 16));
  std::vector<WalkBatch> batches(4 * worker_count());
  for (std::uint64_t first = 0; first < walks; first += batches.size() * kBatch) {
    control.throw_if_cancelled();
    const std::uint64_t made = std::min<std::uint64_t>(walks - first, batches.size() * kBatch);
    parallel_blocks(made, kBatch, [&](std::size_t begin, std::size_t end) {
      batches[begin / kBatch] = plan.make(first + begin, first + end);
    });
    parallel_for(counts.size(), [&](std::size_t part) {
      counts[part].resize(plan.node_count);
      for (std::size_t batch = part; batch * kBatch < made; batch += counts.size())
        add_visits(batches[batch], counts[part]);
    });
  }
  parallel_blocks(plan.node_count, 1U << 13U, [&](std::size_t begin, std::size_t end) {
    for (const Array<std::uint32_t>& more : std::span(counts).subspan(1)) {
      for (std::size_t node = begin; node < end; ++node) counts[0][node] += more[node];
    }
  });
  return std::move(counts[0]);
}

}  // namespace amble
