#include "predict/link_lists.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "amble/error.h"
#include "base/threads.h"
#include "model/relations_by_types.h"

namespace amble {
namespace {

constexpr std::size_t kNodesPerTask = 4096;
// Weights become strengths by a power that gives their logarithms this standard deviation, or at most by the
// second. So one star is about a tenth of five, while counts from 1 to a million do not drown all but a few.
constexpr double kLogStrengthDeviation = 0.8;
constexpr double kMostPower = 1.5;
constexpr double kLeastStrength = 0.02;
constexpr double kMostStrength = 4;

bool relations_say_more_than_types(const Graph& graph) {
  return graph.type_names.empty() ? !graph.relations.empty() : has_parallel_relations(graph);
}

struct Entry {
  NodeIndex target;
  Channel channel;
  float weight;
};

}  // namespace

LinkLists::LinkLists(const Graph& graph)
    : graph_(graph),
      by_relation_(relations_say_more_than_types(graph)),
      inverses_((by_relation_ ? graph.relations.size() : 1) * (graph.directed ? 2 : 1)),
      offsets_(graph.offsets),
      targets_(graph.targets) {
  if (inverses_.size() > kNoRelation) throw InputError("there are too many relations to predict links");
  for (std::size_t channel = 0; channel < inverses_.size(); ++channel) {
    if (graph.directed) {
      inverses_[channel] = static_cast<Channel>(channel ^ 1U);
    } else if (by_relation_) {
      inverses_[channel] = graph.relations[channel].inverse;
    }
  }
  if (channel_count() > 1) {
    sort_by_channel();
  } else {
    strengths_ = graph.weights;
  }
  weigh();
}

Channel LinkLists::channel_of(RelationIndex relation, bool incoming) const {
  const Channel outgoing = by_relation_ ? static_cast<Channel>(relation * (graph_.directed ? 2 : 1)) : 0;
  return incoming ? inverse(outgoing) : outgoing;
}

RelationIndex LinkLists::relation_of(Channel channel) const {
  if (!by_relation_) return kNoRelation;
  return graph_.directed ? channel / 2 : channel;
}

ArcRange LinkLists::arcs(NodeIndex node, Channel channel) const {
  const ArcRange all = arcs(node);
  if (channels_.empty()) return all;
  const auto [first, last] =
      std::equal_range(channels_.data() + all.begin, channels_.data() + all.end, channel);
  return {static_cast<ArcIndex>(first - channels_.data()), static_cast<ArcIndex>(last - channels_.data())};
}

std::optional<ArcIndex> LinkLists::find(ArcRange range, NodeIndex target) const {
  const NodeIndex* end = targets_.data() + range.end;
  const NodeIndex* found = std::lower_bound(targets_.data() + range.begin, end, target);
  if (found == end || *found != target) return std::nullopt;
  return static_cast<ArcIndex>(found - targets_.data());
}

NodeIndex LinkLists::source(ArcIndex arc) const {
  return static_cast<NodeIndex>(std::ranges::upper_bound(offsets_, arc) - offsets_.begin() - 1);
}

bool LinkLists::are_linked(NodeIndex one, NodeIndex other) const {
  return std::ranges::binary_search(graph_.neighbours(one), other) ||
         (graph_.directed && std::ranges::binary_search(graph_.neighbours(other), one));
}

void LinkLists::sort_by_channel() {
  const NodeIndex nodes = graph_.node_count();
  own_offsets_.resize(nodes + std::size_t{1});
  for (NodeIndex node = 0; node < nodes; ++node) own_offsets_[node + 1] = graph_.degree(node);
  if (graph_.directed) {
    for (const NodeIndex target : graph_.targets) ++own_offsets_[target + 1];
  }
  std::inclusive_scan(own_offsets_.begin(), own_offsets_.end(), own_offsets_.begin());
  Array<Entry> entries(own_offsets_.back());
  Array<ArcIndex> next = own_offsets_;
  for (NodeIndex node = 0; node < nodes; ++node) {
    for (ArcIndex arc = graph_.offsets[node]; arc < graph_.offsets[node + 1]; ++arc) {
      const Channel channel = channel_of(graph_.relation(arc), false);
      entries[next[node]++] = {graph_.targets[arc], channel, graph_.weight(arc)};
      if (graph_.directed)
        entries[next[graph_.targets[arc]]++] = {node, inverse(channel), graph_.weight(arc)};
    }
  }
  own_targets_.resize(entries.size());
  channels_.resize(entries.size());
  strengths_.resize(graph_.weights.empty() ? 0 : entries.size());
  parallel_blocks(nodes, kNodesPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) {
      std::sort(entries.data() + own_offsets_[node], entries.data() + own_offsets_[node + 1],
                [](const Entry& one, const Entry& other) {
                  return std::pair(one.channel, one.target) < std::pair(other.channel, other.target);
                });
    }
    for (ArcIndex arc = own_offsets_[begin]; arc < own_offsets_[end]; ++arc) {
      own_targets_[arc] = entries[arc].target;
      channels_[arc] = entries[arc].channel;
      if (!strengths_.empty()) strengths_[arc] = entries[arc].weight;
    }
  });
  offsets_ = own_offsets_;
  targets_ = own_targets_;
}

// Each channel has its own scale, since stars and dollars do not compare.
void LinkLists::weigh() {
  struct Moments {
    double count = 0;
    double mean = 0;
    double squares = 0;
  };
  std::vector<Moments> logs(channel_count());
  for (ArcIndex arc = 0; arc < strengths_.size(); ++arc) {
    strengths_[arc] = std::log(strengths_[arc]);
    Moments& moments = logs[channel(arc)];
    const double deviation = strengths_[arc] - moments.mean;
    moments.mean += deviation / ++moments.count;
    moments.squares += deviation * (strengths_[arc] - moments.mean);
  }
  parallel_blocks(strengths_.size(), kNodesPerTask, [&](std::size_t begin, std::size_t end) {
    for (ArcIndex arc = begin; arc < end; ++arc) {
      const Moments& moments = logs[channel(arc)];
      const double power = kLogStrengthDeviation / std::max(std::sqrt(moments.squares / moments.count),
                                                            kLogStrengthDeviation / kMostPower);
      strengths_[arc] = static_cast<float>(
          std::clamp(std::exp(power * (strengths_[arc] - moments.mean)), kLeastStrength, kMostStrength));
    }
  });

  volumes_.resize(graph_.node_count());
  dampings_.resize(volumes_.size());
  parallel_blocks(volumes_.size(), kNodesPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) {
      const ArcRange all = arcs(static_cast<NodeIndex>(node));
      volumes_[node] = strengths_.empty() ? static_cast<float>(all.size())
                                          : std::accumulate(strengths_.data() + all.begin,
                                                            strengths_.data() + all.end, 0.0F);
      // A node whose few links are all weak is no better a witness for that.
      dampings_[node] = 1 / std::sqrt(std::sqrt(std::max(volumes_[node], 1.0F)));
    }
  });
}

}  // namespace amble
