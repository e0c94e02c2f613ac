#include "predict/link_schema.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "predict/cold_kinds.h"

namespace amble {
namespace {

// So many of each end's nodes are kept in order of their links. Past that, popularity tells little.
constexpr std::size_t kRankedNodes = 1024;
// A count is believed once it is about this large.
constexpr double kFewArcs = 8;
// Types that keep nodes apart, as users and items, leave far more of the pairs of types without a link.
constexpr double kMixedShare = 0.85;
// Any node may get any link that makes sense, so no score is zero.
constexpr float kLeastAppetite = 1e-3F;

/// Orders nodes by their links of a channel, and the earlier first among equals.
auto standing(const LinkLists& links, NodeIndex node, Channel channel) {
  return std::pair(links.degree(node, channel), ~node);
}

/// Channels that meet in a node start from one class of nodes. Returns the class of each, numbered from 0.
std::vector<Kind> channel_classes(const LinkLists& links) {
  std::vector<Kind> parents(links.channel_count());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](Kind channel) {
    while (parents[channel] != channel) channel = parents[channel] = parents[parents[channel]];
    return channel;
  };
  for (NodeIndex node = 0; node < links.graph().node_count(); ++node) {
    links.for_each_channel(node, [&](Channel channel, ArcRange /*arcs*/) {
      const Kind one = root(channel);
      const Kind other = root(links.channel(links.arcs(node).begin));
      parents[std::max(one, other)] = std::min(one, other);
    });
  }
  std::vector<Kind> classes(parents.size());
  Kind count = 0;
  for (Kind channel = 0; channel < classes.size(); ++channel)
    classes[channel] = root(channel) == channel ? count++ : classes[root(channel)];
  return classes;
}

}  // namespace

LinkSchema::LinkSchema(const LinkLists& links) : links_(links), channels_(links.channel_count()) {
  if (!links.graph().arc_relations.empty()) only_relation_ = links.graph().relation(0);
  find_content();
  find_kinds();
  list_members();
  count_ends();
  if (!links.by_relation() && kind_count_ > 1) count_pairs();
  if (links.channel_count() > 1) count_overlaps();
}

void LinkSchema::find_content() {
  const Graph& graph = links_.graph();
  has_content_.resize(graph.texts.empty() && graph.features.empty() ? 0 : graph.node_count());
  for (NodeIndex node = 0; node < has_content_.size(); ++node) {
    has_content_[node] = graph.texts.of(node).empty() ? 0 : 1;
    for (const Features& features : graph.features) has_content_[node] |= features.held[node];
  }
}

void LinkSchema::find_kinds() {
  const Graph& graph = links_.graph();
  if (!graph.type_names.empty()) {
    kind_count_ = static_cast<Kind>(graph.type_names.size());
    kinds_.assign(graph.node_types.begin(), graph.node_types.end());
  } else if (!graph.sides.empty()) {
    kind_count_ = kNoSide;
    kinds_.assign(graph.sides.begin(), graph.sides.end());
    place_by_content(graph, kinds_, kind_count_);
  } else if (links_.by_relation()) {
    const std::vector<Kind> classes = channel_classes(links_);
    kind_count_ = std::ranges::max(classes) + 1;
    kinds_.resize(kind_count_ > 1 ? graph.node_count() : 0);
    for (NodeIndex node = 0; node < kinds_.size(); ++node) {
      const ArcRange all = links_.arcs(node);
      kinds_[node] = all.size() > 0 ? classes[links_.channel(all.begin)] : kind_count_;
    }
    place_by_content(graph, kinds_, kind_count_);
  }
}

void LinkSchema::list_members() {
  members_.resize(kinds_.empty() ? 0 : kind_count_ + 1);
  for (NodeIndex node = 0; node < kinds_.size(); ++node) members_[kinds_[node]].push_back(node);
}

std::size_t LinkSchema::member_count(Kind kind) const {
  return members_.empty() ? links_.graph().node_count() : members_[kind].size();
}

NodeIndex LinkSchema::member(Kind kind, std::size_t place) const {
  return members_.empty() ? static_cast<NodeIndex>(place) : members_[kind][place];
}

void LinkSchema::count_ends() {
  channels_of_.resize(kind_count_ + 1);
  for (NodeIndex node = 0; node < links_.graph().node_count(); ++node) {
    links_.for_each_channel(node, [&](Channel channel, ArcRange arcs) {
      const std::size_t count = arcs.size();
      EndCounts& end = ends_[{kind(node), channel}];
      if (end.nodes++ == 0) {
        channels_of_[kind(node)].push_back(channel);
        channels_[channel].kinds.push_back(kind(node));
      }
      end.arcs += count;
      end.ranked.push_back(node);
      ChannelCounts& counts = channels_[channel];
      ++counts.nodes;
      counts.arcs += count;
      counts.has_single |= count == 1;
      counts.chains = counts.chains || links_.degree(node, links_.inverse(channel)) > 0;
    });
  }
  for (auto& [end, counts] : ends_) {
    std::vector<NodeIndex> best(std::min(kRankedNodes, counts.ranked.size()));
    const auto rank = [&, channel = end.channel](NodeIndex node) { return standing(links_, node, channel); };
    std::ranges::partial_sort_copy(counts.ranked, best, std::greater(), rank, rank);
    counts.ranked = std::move(best);
  }
}

void LinkSchema::count_pairs() {
  const Graph& graph = links_.graph();
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    const ArcRange all = links_.arcs(node);
    for (ArcIndex arc = all.begin; arc < all.end; ++arc) {
      PairCounts& pair = pairs_[{{kind(node), links_.channel(arc)}, kind(links_.target(arc))}];
      ++pair.arcs;
      pair.nodes += std::exchange(pair.last_node, node) != node ? 1 : 0;
    }
    if (graph.relations.empty()) continue;
    for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc)
      pairs_[{{kind(node), 0}, kind(graph.targets[arc])}].relation = graph.relation(arc);
  }
  // In whole numbers, since the order of a hash map differs from run to run.
  std::uint64_t covered = 0;
  for (const auto& [pair, counts] : pairs_)
    covered += static_cast<std::uint64_t>(kRankedNodes * arcs_by_chance(pair.first, pair.second));
  kinds_mix_ = static_cast<double>(covered) >
               kMixedShare * kRankedNodes * static_cast<double>(channels_.size() * channels_[0].arcs);
}

void LinkSchema::count_overlaps() {
  // Two nodes with more relations between them than this are counted by their first few.
  constexpr std::size_t kMostParallel = 32;
  std::vector<std::pair<NodeIndex, Channel>> ends;
  for (NodeIndex node = 0; node < links_.graph().node_count(); ++node) {
    const ArcRange all = links_.arcs(node);
    ends.clear();
    for (ArcIndex arc = all.begin; arc < all.end; ++arc) {
      if (links_.target(arc) != node) ends.emplace_back(links_.target(arc), links_.channel(arc));
    }
    std::ranges::sort(ends);
    for (std::size_t one = 0; one < ends.size(); ++one) {
      const std::size_t last = std::min(ends.size(), one + kMostParallel);
      for (std::size_t other = one + 1; other < last && ends[other].first == ends[one].first; ++other)
        ++overlaps_[{ends[one].second, ends[other].second}];
    }
  }
}

double LinkSchema::arcs_by_chance(LinkEnd from, Kind target) const {
  const auto arcs_of = [&](LinkEnd end) {
    const auto found = ends_.find(end);
    return found == ends_.end() ? 0 : static_cast<double>(found->second.arcs);
  };
  return arcs_of(from) * arcs_of({target, links_.inverse(from.channel)}) /
         static_cast<double>(std::max<std::uint64_t>(channels_[from.channel].arcs, 1));
}

bool LinkSchema::is_far_end(NodeIndex node, Channel channel) const {
  const Channel back = links_.inverse(channel);
  if (!can_start({kind(node), channel})) return can_start({kind(node), back});
  return !channels_[channel].chains && links_.degree(node, back) > 0 &&
         static_cast<double>(channels_[channel].arcs) >= 2 * kFewArcs;
}

std::optional<float> LinkSchema::affinity(LinkEnd from, Kind target) const {
  if (!can_start(from) || !can_start({target, links_.inverse(from.channel)})) return std::nullopt;
  if (pairs_.empty()) return 0.0F;
  const auto found = pairs_.find({from, target});
  if (found == pairs_.end() && !kinds_mix_) return std::nullopt;
  const double arcs = found == pairs_.end() ? 0 : static_cast<double>(found->second.arcs);
  const double doubt = kinds_mix_ ? kFewArcs * kFewArcs : kFewArcs;
  return static_cast<float>(std::log((arcs + doubt) / (arcs_by_chance(from, target) + doubt)));
}

bool LinkSchema::has_fixed_targets(Channel channel) const {
  const ChannelCounts& back = channels_[links_.inverse(channel)];
  return links_.by_relation() && !back.has_single && !back.chains &&
         static_cast<double>(back.arcs) >= 2 * kFewArcs;
}

bool LinkSchema::is_functional(LinkEnd from) const {
  const auto found = ends_.find(from);
  return found != ends_.end() && found->second.arcs == found->second.nodes &&
         static_cast<double>(found->second.nodes) >= kFewArcs;
}

bool LinkSchema::is_functional(LinkEnd from, Kind target) const {
  const auto found = pairs_.find({from, target});
  if (found == pairs_.end()) return false;
  const PairCounts& pair = found->second;
  return pair.arcs == pair.nodes && static_cast<double>(pair.nodes) >= kFewArcs &&
         2 * pair.nodes > member_count(from.kind);
}

RelationIndex LinkSchema::relation_between(LinkEnd from, Kind target) const {
  if (kind_count_ == 1) return only_relation_;
  const auto found =
      links_.is_incoming(from.channel) ? pairs_.find({{target, 0}, from.kind}) : pairs_.find({from, target});
  return found == pairs_.end() ? kNoRelation : found->second.relation;
}

// One case is left out, since the link that is being judged may be that one.
float LinkSchema::overlap(Channel present, Channel asked) const {
  const auto found = overlaps_.find({std::min(present, asked), std::max(present, asked)});
  if (found == overlaps_.end()) return 0;
  return static_cast<float>(found->second - 1) / static_cast<float>(channels_[present].arcs + 1);
}

// A node with such links gets more in proportion to them, times the share of links that are not their node's
// first, which is 0 for a birthplace. One with none is as likely to get one as its kind is to have one.
float LinkSchema::appetite(LinkEnd from, std::size_t count) const {
  const auto found = ends_.find(from);
  if (found == ends_.end()) return kLeastAppetite;
  const auto nodes = static_cast<float>(found->second.nodes);
  const float repeats = 1 - nodes / static_cast<float>(found->second.arcs + 1);
  return std::max(kLeastAppetite, count > 0 ? static_cast<float>(count) * repeats
                                            : nodes / static_cast<float>(member_count(from.kind)));
}

std::vector<NodeIndex> LinkSchema::popular(Channel channel, Kind target, std::size_t most) const {
  const Channel back = links_.inverse(channel);
  const auto found = ends_.find({target, back});
  if (found == ends_.end()) return {};
  const EndCounts& end = found->second;
  std::vector<NodeIndex> nodes(end.ranked.data(), end.ranked.data() + std::min(most, end.ranked.size()));
  const auto fill_with = [&](const auto& is_wanted) {
    for (std::size_t place = 0; place < member_count(target) && nodes.size() < most; ++place) {
      if (is_wanted(member(target, place))) nodes.push_back(member(target, place));
    }
  };
  if (end.nodes > end.ranked.size()) {
    fill_with([&](NodeIndex node) {
      return links_.degree(node, back) > 0 &&
             standing(links_, node, back) < standing(links_, end.ranked.back(), back);
    });
  }
  if (!has_fixed_targets(channel)) fill_with([&](NodeIndex node) { return links_.degree(node, back) == 0; });
  return nodes;
}

}  // namespace amble
