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

}  // namespace

LinkLists::LinkLists(const Graph& graph)
    : graph_(graph),
      by_relation_(relations_say_more_than_types(graph)),
      offsets_(graph.offsets),
      targets_(graph.targets) {
  number_channels();
  if (channel_count() > 1) {
    gather_both_ways();
    sort_by_channel();
  } else {
    own_strengths_ = graph.weights;
  }
  weigh();
  measure_nodes();
}

void LinkLists::number_channels() {
  inverses_.resize((by_relation_ ? graph_.relations.size() : 1) * (graph_.directed ? 2 : 1));
  if (inverses_.size() > kNoRelation) throw InputError("there are too many relations to predict links");
  for (std::size_t channel = 0; channel < inverses_.size(); ++channel) {
    if (graph_.directed) {
      inverses_[channel] = static_cast<Channel>(channel ^ 1U);
    } else if (by_relation_) {
      inverses_[channel] = graph_.relations[channel].inverse;
    }
  }
}

Channel LinkLists::channel_of(RelationIndex relation, bool incoming) const {
  const Channel outgoing = by_relation_ ? static_cast<Channel>(relation * (graph_.directed ? 2 : 1)) : 0;
  return incoming ? inverse(outgoing) : outgoing;
}

RelationIndex LinkLists::relation_of(Channel channel) const {
  if (!by_relation_) return kNoRelation;
  return graph_.directed ? channel / 2 : channel;
}

ArcRange LinkLists::within(ArcRange range, Channel channel) const {
  const auto [first, last] =
      std::equal_range(channels_.data() + range.begin, channels_.data() + range.end, channel);
  return {static_cast<ArcIndex>(first - channels_.data()), static_cast<ArcIndex>(last - channels_.data())};
}

std::optional<ArcIndex> LinkLists::find(ArcRange range, NodeIndex target) const {
  const NodeIndex* end = targets_.data() + range.end;
  const NodeIndex* found = std::lower_bound(targets_.data() + range.begin, end, target);
  if (found == end || *found != target) return std::nullopt;
  return static_cast<ArcIndex>(found - targets_.data());
}

NodeIndex LinkLists::source(ArcIndex arc) const {
  const auto node = static_cast<NodeIndex>(std::ranges::upper_bound(offsets_, arc) - offsets_.begin() - 1);
  if (stored_) stored_->lists.need(node);
  return node;
}

std::vector<Channel> LinkLists::channels_between(NodeIndex source, NodeIndex target) const {
  std::vector<Channel> channels;
  for_each_channel(source, [&](Channel channel, ArcRange arcs) {
    if (find(arcs, target)) channels.push_back(channel);
  });
  return channels;
}

// A node's outgoing links come first, and then its incoming ones.
void LinkLists::gather_both_ways() {
  const NodeIndex nodes = graph_.node_count();
  own_offsets_.resize(nodes + std::size_t{1});
  for (NodeIndex node = 0; node < nodes; ++node) own_offsets_[node + 1] = graph_.degree(node);
  if (graph_.directed) {
    for (const NodeIndex target : graph_.targets) ++own_offsets_[target + 1];
  }
  std::inclusive_scan(own_offsets_.begin(), own_offsets_.end(), own_offsets_.begin());
  own_targets_.resize(own_offsets_.back());
  own_channels_.resize(own_targets_.size());
  own_strengths_.resize(graph_.weights.empty() ? 0 : own_targets_.size());
  Array<ArcIndex> next_incoming(nodes);
  for (NodeIndex node = 0; node < nodes; ++node)
    next_incoming[node] = own_offsets_[node] + graph_.degree(node);
  for (NodeIndex node = 0; node < nodes; ++node) {
    for (ArcIndex arc = graph_.offsets[node]; arc < graph_.offsets[node + 1]; ++arc) {
      const Entry entry = {graph_.targets[arc], channel_of(graph_.relation(arc), false), graph_.weight(arc)};
      put(own_offsets_[node] + arc - graph_.offsets[node], entry);
      if (graph_.directed) put(next_incoming[entry.target]++, {node, inverse(entry.channel), entry.weight});
    }
  }
  offsets_ = own_offsets_;
  targets_ = own_targets_;
  channels_ = own_channels_;
}

void LinkLists::put(ArcIndex arc, Entry entry) {
  own_targets_[arc] = entry.target;
  own_channels_[arc] = entry.channel;
  if (!own_strengths_.empty()) own_strengths_[arc] = entry.weight;
}

void LinkLists::sort_by_channel() {
  parallel_blocks(graph_.node_count(), kNodesPerTask, [&](std::size_t begin, std::size_t end) {
    std::vector<Entry> entries;
    for (auto node = static_cast<NodeIndex>(begin); node < end; ++node) {
      const ArcRange all = arcs(node);
      // Within a channel the targets are in order already.
      if (std::ranges::is_sorted(channels_.subspan(all.begin, all.size()))) continue;
      entries.clear();
      for (ArcIndex arc = all.begin; arc < all.end; ++arc)
        entries.push_back({target(arc), channel(arc), own_strengths_.empty() ? 1 : own_strengths_[arc]});
      std::ranges::sort(entries, {}, [](const Entry& one) { return std::pair(one.channel, one.target); });
      for (std::size_t at = 0; at < entries.size(); ++at) put(all.begin + at, entries[at]);
    }
  });
}

// Each channel has its own scale, since stars and dollars do not compare.
void LinkLists::weigh() {
  struct Moments {
    double count = 0;
    double mean = 0;
    double squares = 0;
  };
  std::vector<Moments> logs(channel_count());
  for (ArcIndex arc = 0; arc < own_strengths_.size(); ++arc) {
    own_strengths_[arc] = std::log(own_strengths_[arc]);
    Moments& moments = logs[channel(arc)];
    const double deviation = own_strengths_[arc] - moments.mean;
    moments.mean += deviation / ++moments.count;
    moments.squares += deviation * (own_strengths_[arc] - moments.mean);
  }
  parallel_blocks(own_strengths_.size(), kNodesPerTask, [&](std::size_t begin, std::size_t end) {
    for (ArcIndex arc = begin; arc < end; ++arc) {
      const Moments& moments = logs[channel(arc)];
      const double power = kLogStrengthDeviation / std::max(std::sqrt(moments.squares / moments.count),
                                                            kLogStrengthDeviation / kMostPower);
      own_strengths_[arc] = static_cast<float>(
          std::clamp(std::exp(power * (own_strengths_[arc] - moments.mean)), kLeastStrength, kMostStrength));
    }
  });
  strengths_ = own_strengths_;
  volumes_.resize(strengths_.empty() ? 0 : graph_.node_count());
  parallel_blocks(volumes_.size(), kNodesPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node)
      volumes_[node] =
          std::accumulate(strengths_.data() + offsets_[node], strengths_.data() + offsets_[node + 1], 0.0F);
  });
}

// With strengths, the volumes are known by now.
void LinkLists::measure_nodes() {
  volumes_.resize(graph_.node_count());
  dampings_.resize(volumes_.size());
  parallel_blocks(volumes_.size(), kNodesPerTask, [&](std::size_t begin, std::size_t end) {
    for (auto node = static_cast<NodeIndex>(begin); node < end; ++node) {
      if (strengths_.empty()) volumes_[node] = static_cast<float>(degree(node));
      // A node whose few links are all weak is no better a witness for that.
      dampings_[node] = 1 / std::sqrt(std::sqrt(std::max(volumes_[node], 1.0F)));
    }
  });
}

}  // namespace amble
