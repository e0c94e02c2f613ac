#include "predict/short_walks.h"

#include "search/best.h"

namespace amble {
namespace {

constexpr std::size_t kMostLinks = 128;
/// Only so many of the nodes two steps away take a third.
constexpr std::size_t kBeam = 100;

}  // namespace

void ShortWalks::spread(NodeIndex from, float chance, float Chances::*step) {
  const float each = chance / static_cast<float>(around_.count(from));
  // Whether a node is new cannot be foretold, so each is written, and only a new one is kept.
  std::size_t count = reached_.size();
  reached_.resize(count + std::min(around_.count(from), kMostLinks));
  around_.for_some(from, kMostLinks, [&](Tie tie) {
    Chances& chances = chances_[tie.node];
    reached_[count] = tie.node;
    count += static_cast<std::size_t>(!(chances.two + chances.three > 0));
    chances.*step += each;
  });
  reached_.resize(count);
}

void ShortWalks::walk(NodeIndex start, NodeIndex hidden) {
  for (const NodeIndex node : reached_) chances_[node] = {};
  reached_.clear();
  std::vector<NodeIndex> firsts;
  around_.for_some(start, kMostLinks, [&](Tie tie) {
    if (tie.node != hidden && tie.node != start) firsts.push_back(tie.node);
  });
  for (const NodeIndex first : firsts) spread(first, 1 / static_cast<float>(firsts.size()), &Chances::two);
  Best seconds(kBeam);
  for (const NodeIndex node : reached_) {
    if (node != start) seconds.offer({node, chances_[node].two});
  }
  for (const Neighbour& second : std::move(seconds).sorted())
    spread(second.node, second.score, &Chances::three);
}

}  // namespace amble
