#include "sampling/walker.h"

#include <algorithm>
#include <limits>

#include "base/threads.h"
#include "sampling/shuffle.h"

namespace amble {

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
  const std::uint64_t wanted = std::max(plan.size() / 10, plan.node_count * kFewestVisits / plan.length);
  const std::uint64_t walks = std::min(
      {wanted + 1, std::uint64_t{plan.node_count}, std::numeric_limits<std::uint32_t>::max() / plan.length});
  // Threads would contend for the counters of hubs, so the walks are cut into a few parts with counters of
  // their own.
  const std::size_t parts = std::min<std::size_t>(worker_count(), 16);
  constexpr std::uint64_t kBatch = 32;
  std::vector<Array<std::uint32_t>> counts(parts);
  parallel_for(parts, [&](std::size_t part) {
    counts[part].resize(plan.node_count);
    for (std::uint64_t begin = part * kBatch; begin < walks; begin += parts * kBatch) {
      control.throw_if_cancelled();
      const WalkBatch batch = plan.make(begin, std::min(begin + kBatch, walks));
      for (std::size_t walk = 0; walk < batch.size(); ++walk) {
        if (batch.sizes[walk] == 1) continue;
        for (const NodeIndex node : batch[walk]) ++counts[part][node];
      }
    }
  });
  parallel_blocks(plan.node_count, 1U << 16U, [&](std::size_t begin, std::size_t end) {
    for (const Array<std::uint32_t>& more : std::span(counts).subspan(1)) {
      for (std::size_t node = begin; node < end; ++node) counts[0][node] += more[node];
    }
  });
  return std::move(counts[0]);
}

}  // namespace amble
