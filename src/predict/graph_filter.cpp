#include "predict/graph_filter.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "search/top_k.h"

namespace amble {
namespace {

// More peers than this hardly change the ranking.
constexpr std::size_t kPeers = 300;
// The arcs that the second steps of one query may follow.
constexpr std::size_t kMostSecondSteps = 1U << 17U;
// A peer that links to more than this says little, and would cost much.
constexpr std::size_t kMostVotes = 2048;
// What a binary search costs, in arcs that are simply read.
constexpr std::size_t kStepsPerSearch = 32;
// The bounds on those that are followed from one neighbour.
constexpr std::size_t kLeastFanOut = 32;
constexpr std::size_t kMostFanOut = 2048;

void add(Sums& sums, const Sums& weights, float factor) {
  for (std::size_t lane = 0; lane < sums.size(); ++lane) sums[lane] += factor * weights[lane];
}

}  // namespace

void SparseSums::clear() {
  for (const NodeIndex node : reached()) {
    sums_[node] = {};
    tags_[node] = 0;
  }
  count_ = followed_ = 0;
}

void SparseSums::spread(const LinkLists& links, ArcRange arcs, std::size_t stride, Sums weights,
                        std::uint16_t tag) {
  // In locals, since the compiler would load each member again after each store.
  const NodeIndex* targets = links.targets().data();
  const float* strengths = links.strengths().empty() ? nullptr : links.strengths().data();
  Sums* sums = sums_.data();
  std::uint64_t* tags = tags_.data();
  NodeIndex* next = reached_.data() + count_;
  for (ArcIndex arc = arcs.begin; arc < arcs.end; arc += stride) {
    const NodeIndex node = targets[arc];
    add(sums[node], weights, strengths == nullptr ? 1 : strengths[arc]);
    // Without a branch, which would be mispredicted: each node is appended, and stays if it is new.
    *next = node;
    next += std::exchange(tags[node], tags[node] << 16U | tag) == 0 ? 1 : 0;
  }
  count_ = static_cast<std::size_t>(next - reached_.data());
  followed_ += arcs.size() / stride;
}

GraphFilter::GraphFilter(const LinkLists& links)
    : links_(links),
      two_steps_(links.graph().node_count()),
      votes_(links.graph().node_count()),
      places_(links.graph().node_count()) {}

float GraphFilter::likeness(NodeIndex node) const {
  return (two_steps_[node][0] + two_steps_[node][1]) * links_.damping(node) * links_.damping(node);
}

void GraphFilter::take_two_steps(std::span<const Step> steps) {
  float volume = 0;
  for (const Step& step : steps) volume += step.strength;
  const std::size_t fan_out =
      std::clamp(kMostSecondSteps / std::max<std::size_t>(steps.size(), 1), kLeastFanOut, kMostFanOut);
  const auto onward_of = [&](const Step& step) {
    Sums sums = {};
    sums[step.channel == asked_ ? 2 : 3] =
        step.strength / (std::sqrt(volume) * std::max(links_.volume(step.node), 1.0F));
    return sums;
  };
  std::vector<std::pair<ArcRange, const Step*>> backs;
  for (const Step& step : steps) {
    const ArcRange all = links_.arcs(step.node);
    const ArcRange back =
        backs.emplace_back(links_.arcs(step.node, links_.inverse(step.channel)), &step).first;
    const std::size_t stride = ArcRange{back.size(), all.size()}.stride_for(fan_out);
    two_steps_.spread(links_, {all.begin, back.begin}, stride, onward_of(step));
    two_steps_.spread(links_, {back.end, all.end}, stride, onward_of(step));
  }
  // The rarest last, so that their tags stay.
  std::ranges::stable_sort(backs, std::greater(), [](const auto& entry) { return entry.first.size(); });
  // The tag 0 is none, and 1 that of the walks above.
  step_weights_.assign(2, 0);
  for (const auto& [back, step] : backs) {
    // By a symmetric channel, going back is also going on.
    Sums weights = links_.inverse(step->channel) == step->channel ? onward_of(*step) : Sums{};
    const float back_share =
        static_cast<float>(back.size() + 1) / static_cast<float>(links_.degree(step->node) + 1);
    const float weight = step->strength / std::sqrt(std::max(links_.volume(step->node), 1.0F) * back_share);
    weights[step->channel == asked_ ? 0 : 1] = weight / std::sqrt(volume);
    if (step_weights_.size() <= std::numeric_limits<std::uint16_t>::max()) step_weights_.push_back(weight);
    two_steps_.spread(links_, back, back.stride_for(fan_out), weights,
                      static_cast<std::uint16_t>(step_weights_.size() - 1));
  }
  shared_.assign(step_weights_.size(), {});
}

void GraphFilter::find_peers(NodeIndex source, std::span<const Step> steps, Channel asked) {
  source_ = source;
  asked_ = asked;
  counted_ = false;
  two_steps_.clear();
  votes_.clear();
  for (const Neighbour& peer : peers_) places_[peer.node] = 0;
  take_two_steps(steps);

  TopK best(kPeers);
  for (const NodeIndex node : two_steps_.reached()) {
    const float score = likeness(node);
    if (score >= best.threshold() && score > 0 && node != source && links_.degree(node, asked) > 0)
      best.offer({node, score});
  }
  peers_ = std::move(best).unsorted();
  weigh_peers();
}

// Four weightings, among which the fit chooses: by likeness; by its cube, for the closest few; by its square
// in the asked channel alone; and by likeness, with one vote that a peer shares among its targets.
void GraphFilter::weigh_peers() {
  std::ranges::sort(peers_, {}, &Neighbour::node);
  peer_weights_.resize(peers_.size());
  Sums totals = {};
  for (std::size_t place = 0; place < peers_.size(); ++place) {
    const auto [node, score] = peers_[place];
    places_[node] = static_cast<std::uint16_t>(place + 1);
    const float damping = links_.damping(node);
    const float alike_here = two_steps_[node][0] * damping * damping;
    const float share = 1 / static_cast<float>(links_.degree(node, asked_));
    peer_weights_[place] = {
        {score * damping, score * score * score, alike_here * alike_here * std::sqrt(share), score * share}};
    add(totals, peer_weights_[place], 1);
  }
  for (Sums& weights : peer_weights_) {
    for (std::size_t lane = 0; lane < totals.size(); ++lane)
      weights[lane] /= totals[lane] > 0 ? totals[lane] : 1;
  }
}

void GraphFilter::count_votes() {
  for (std::size_t place = 0; place < peers_.size(); ++place) {
    const ArcRange arcs = links_.arcs(peers_[place].node, asked_);
    if (arcs.size() <= kMostVotes) votes_.spread(links_, arcs, 1, peer_weights_[place]);
  }
  counted_ = true;
}

// In the order of their nodes, as count_votes() takes them, so that both give the same sums.
void GraphFilter::for_each_voter(NodeIndex target, const auto& visit) const {
  const auto vote = [&](ArcIndex arc) {
    const NodeIndex peer = links_.target(arc);
    if (places_[peer] > 0 && links_.degree(peer, asked_) <= kMostVotes)
      visit(peer, peer_weights_[places_[peer] - 1], links_.strength(arc));
  };
  const ArcRange into = links_.arcs(target, links_.inverse(asked_));
  if (into.size() < kStepsPerSearch * peers_.size()) {
    for (ArcIndex arc = into.begin; arc < into.end; ++arc) vote(arc);
    return;
  }
  for (const Neighbour& peer : peers_) {
    if (const std::optional<ArcIndex> arc = links_.find(into, peer.node)) vote(*arc);
  }
}

Sums GraphFilter::votes_for(NodeIndex target) const {
  if (counted_) return votes_[target];
  Sums sums = {};
  for_each_voter(
      target, [&](NodeIndex /*peer*/, const Sums& weights, float strength) { add(sums, weights, strength); });
  return sums;
}

float GraphFilter::closeness(NodeIndex target, float popularity) {
  const ArcRange into = links_.arcs(target, links_.inverse(asked_));
  const std::size_t stride = into.stride_for(witnesses_.size());
  // These loops have no branches, which would be mispredicted half of the time.
  std::size_t count = 0;
  for (ArcIndex arc = into.begin; arc < into.end; arc += stride) {
    const NodeIndex peer = links_.target(arc);
    const std::uint64_t tags = peer == source_ ? 0 : two_steps_.tags(peer);
    witnesses_[count] = {std::bit_cast<Witness::Tags>(tags), links_.strength(arc) * links_.damping(peer)};
    count += tags != 0 ? 1 : 0;
  }
  const std::span<const Witness> witnesses = std::span(witnesses_).first(count);
  // A sum for each place of a tag, so that the adding of one witness does not wait on itself.
  for (const Witness& witness : witnesses) {
    for (std::size_t place = 0; place < witness.tags.size(); ++place)
      shared_[witness.tags[place]][place] += witness.weight;
  }
  float best = 0;
  const auto take = [&](std::size_t tag) {
    const Sums sums = std::exchange(shared_[tag], {});
    best = std::max(best, ((sums[0] + sums[1]) + (sums[2] + sums[3])) * step_weights_[tag]);
  };
  if (shared_.size() < 4 * count) {
    for (std::size_t tag = 0; tag < shared_.size(); ++tag) take(tag);
  } else {
    for (const Witness& witness : witnesses) std::ranges::for_each(witness.tags, take);
  }
  return best * static_cast<float>(stride) / std::sqrt(popularity + 1);
}

std::vector<float> GraphFilter::contributions(std::span<const Step> steps, NodeIndex target) const {
  std::vector<std::pair<NodeIndex, float>> voters;
  for_each_voter(target, [&](NodeIndex peer, const Sums& weights, float strength) {
    voters.emplace_back(peer, weights[0] * strength / (two_steps_[peer][0] + two_steps_[peer][1]));
  });
  std::vector<float> by_votes(steps.size());
  std::vector<float> by_walks(steps.size());
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const Step& step = steps[index];
    const float damping = links_.damping(step.node);
    for (const auto& [peer, weight] : voters) {
      if (links_.has_link(peer, step.channel, step.node))
        by_votes[index] += weight * step.strength * damping * damping;
    }
    if (!links_.channels_between(step.node, target).empty())
      by_walks[index] = step.strength / links_.volume(step.node);
  }
  const float votes = std::accumulate(by_votes.begin(), by_votes.end(), 0.0F);
  const float walks = std::accumulate(by_walks.begin(), by_walks.end(), 0.0F);
  for (std::size_t index = 0; index < steps.size(); ++index)
    by_votes[index] = (votes > 0 ? by_votes[index] / votes : 0) + (walks > 0 ? by_walks[index] / walks : 0);
  return by_votes;
}

}  // namespace amble
