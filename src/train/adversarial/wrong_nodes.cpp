#include "train/adversarial/wrong_nodes.h"

#include <algorithm>

#include "kernels/neural.h"

namespace amble {

void WrongNodes::draw(const RelationPaths& paths, std::span<const RelationIndex> relations,
                      std::size_t per_sample, bool candidates, Random& random) {
  relations_.reset(relations.size());
  pool_of_.clear();
  for (const RelationIndex relation : relations) pool_of_.push_back(relations_.number(relation));
  pools_.assign(relations_.size(), {});
  for (const std::uint32_t index : pool_of_) ++pools_[index].samples;
  nodes_.clear();
  for (std::size_t index = 0; index < pools_.size(); ++index) {
    const auto relation = static_cast<RelationIndex>(relations_.keys()[index]);
    const std::span<const NodeIndex> all = paths.targets(relation);
    Pool& pool = pools_[index];
    pool.first = nodes_.size();
    pool.size = std::min(per_sample * std::min(pool.samples, kMostSamples), all.size());
    if (pool.size == all.size()) {
      nodes_.insert(nodes_.end(), all.begin(), all.end());
      continue;
    }
    pool.candidates = candidates ? pool.size : 0;
    while (nodes_.size() < pool.first + pool.size + pool.candidates)
      nodes_.push_back(all[random.below(all.size())]);
  }
}

NodeIndex WrongNodes::nearest(std::size_t index, const float* fake, const AdamTable& table) const {
  const Pool& pool = pools_[index];
  if (pool.candidates == 0) return kNoNode;
  const auto candidates = std::span(nodes_).subspan(pool.first + pool.size, pool.candidates);
  thread_local std::vector<float> odds;
  odds.resize(kernels::padded_width(candidates.size()));
  kernels::softmax_odds(fake, table.row(0), table.width(), candidates, odds.data());
  return candidates[std::ranges::max_element(std::span(odds).first(candidates.size())) -
                    std::span(odds).begin()];
}

}  // namespace amble
