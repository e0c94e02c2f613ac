#include "train/tiles/shared_walks.h"

#include <algorithm>

#include "base/collective.h"
#include "base/threads.h"
#include "train/tiles/gradient_phase.h"

namespace amble {

void SharedWalks::make(std::uint64_t begin, std::uint64_t end) {
  const std::size_t record = plan_.length + 1;
  const std::size_t share = (end - begin + ranks_.size() - 1) / ranks_.size();
  const std::uint64_t own_begin = std::min(begin + ranks_.rank() * share, end);
  const std::size_t own_count = std::min<std::uint64_t>(share, end - own_begin);
  std::vector<NodeIndex> own(share * record);
  parallel_blocks(own_count, items_per_task(own_count), [&](std::size_t first, std::size_t last) {
    const WalkBatch walks = plan_.make(own_begin + first, own_begin + last);
    for (std::size_t walk = 0; walk < walks.size(); ++walk) {
      own[(first + walk) * record] = walks.sizes[walk];
      std::ranges::copy(walks[walk], &own[(first + walk) * record + 1]);
    }
  });
  first_ = begin;
  records_ = exchanged(&ranks_, own);
}

WalkBatch SharedWalks::take(std::uint64_t begin, std::uint64_t end) const {
  WalkBatch walks = {plan_.length};
  walks.nodes.reserve((end - begin) * plan_.length);
  for (std::uint64_t walk = begin; walk < end; ++walk) {
    const NodeIndex* record = &records_[(walk - first_) * (plan_.length + 1)];
    walks.sizes.push_back(*record);
    walks.nodes.insert(walks.nodes.end(), record + 1, record + 1 + plan_.length);
  }
  return walks;
}

}  // namespace amble
