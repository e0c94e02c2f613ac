#include "predict/short_walks.h"

#include "search/top_k.h"

namespace amble {
namespace {

constexpr std::size_t kMostLinks = 128;
/// Only so many of the nodes two steps away take a third.
constexpr std::size_t kBeamWidth = 100;

}  // namespace

void ShortWalks::spread(NodeIndex from, float probability, float Probabilities::*step) {
  const float each = probability / static_cast<float>(adjacency_.degree(from));
  // Without a branch, which would be mispredicted: each node is appended, and the count grows if it is new.
  std::size_t count = reached_.size();
  reached_.resize(count + std::min(adjacency_.degree(from), kMostLinks));
  adjacency_.for_sampled_edges(from, kMostLinks, [&](Edge edge) {
    Probabilities& probabilities = probabilities_[edge.node];
    reached_[count] = edge.node;
    count += static_cast<std::size_t>(!(probabilities.two + probabilities.three > 0));
    probabilities.*step += each;
  });
  reached_.resize(count);
}

void ShortWalks::walk(NodeIndex start, NodeIndex held_out) {
  for (const NodeIndex node : reached_) probabilities_[node] = {};
  reached_.clear();
  std::vector<NodeIndex> firsts;
  adjacency_.for_sampled_edges(start, kMostLinks, [&](Edge edge) {
    if (edge.node != held_out && edge.node != start) firsts.push_back(edge.node);
  });
  for (const NodeIndex first : firsts)
    spread(first, 1 / static_cast<float>(firsts.size()), &Probabilities::two);
  TopK seconds(kBeamWidth);
  for (const NodeIndex node : reached_) {
    if (node != start) seconds.offer({node, probabilities_[node].two});
  }
  for (const Neighbour& second : std::move(seconds).sorted())
    spread(second.node, second.score, &Probabilities::three);
}

}  // namespace amble
