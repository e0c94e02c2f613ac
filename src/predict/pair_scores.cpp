#include <algorithm>
#include <cmath>
#include <limits>

#include "base/reported_loop.h"
#include "predict/ranking.h"

namespace amble {
namespace {

constexpr std::size_t kSourcesPerTask = 64;

/// A link in one channel, and its place among those that were asked for.
struct Pair {
  NodeIndex source;
  Channel channel;
  bool is_known;
  NodeIndex target;
  std::size_t place;

  auto group() const { return std::tuple(source, channel, is_known); }
};

/// A link without a relation is tried in those that join its ends, or else in the source's likeliest.
std::vector<Channel> channels_of(const LinkScorer& scorer, const Link& link) {
  const LinkLists& links = scorer.evidence().links;
  if (!links.by_relation() || link.relation != kNoRelation) return {links.channel_of(link.relation, false)};
  std::vector<Channel> channels = links.channels_between(link.source, link.target);
  std::erase_if(channels, [&](Channel channel) { return links.is_incoming(channel); });
  if (!channels.empty()) return channels;
  const LinkSchema& schema = scorer.evidence().schema;
  return scorer.likely_channels(link.source, {}, false, [&](Channel channel) {
    return schema.can_start({schema.kind(link.target), links.inverse(channel)});
  });
}

void score_group(const LinkScorer& scorer, Signals& signals, std::span<const Pair> pairs,
                 std::span<float> scores) {
  const LinkQuestion question = scorer.question_of(pairs[0].source, {}, pairs[0].channel);
  std::vector<NodeIndex> targets(pairs.size());
  std::ranges::transform(pairs, targets.begin(), &Pair::target);
  if (!pairs[0].is_known) signals.open(question);
  const std::vector<Neighbour> scored =
      pairs[0].is_known ? scorer.score_known(signals, question, targets) : scorer.score(signals, targets);
  for (std::size_t at = 0; at < pairs.size(); ++at)
    scores[pairs[at].place] = std::max(scores[pairs[at].place], scored[at].score);
}

std::vector<float> scores_as_asked(const LinkScorer& scorer, std::span<const Link> links,
                                   const Control& control) {
  std::vector<float> scores(links.size(), std::numeric_limits<float>::quiet_NaN());
  std::vector<Pair> pairs;
  pairs.reserve(links.size());
  for (std::size_t place = 0; place < links.size(); ++place) {
    const Link& link = links[place];
    if (link.source == kNoNode || link.target == kNoNode || link.source == link.target) continue;
    scores[place] = 0;
    for (const Channel channel : channels_of(scorer, link))
      pairs.push_back({link.source, channel,
                       scorer.evidence().links.has_link(link.source, channel, link.target), link.target,
                       place});
  }
  std::ranges::sort(pairs, {}, &Pair::group);
  // One task has all the pairs of a source, so no two write one score.
  std::vector<std::size_t> starts;
  for (std::size_t at = 0; at <= pairs.size(); ++at) {
    if (at == 0 || at == pairs.size() || pairs[at].source != pairs[at - 1].source) starts.push_back(at);
  }
  parallel_reported({"scoring", "nodes", 0, starts.size() - 1}, kSourcesPerTask, control,
                    [&](std::size_t begin, std::size_t end) {
                      const SignalsPool::Loan signals = scorer.borrow_signals();
                      for (std::span<const Pair> rest =
                               std::span(pairs).subspan(starts[begin], starts[end] - starts[begin]);
                           !rest.empty();) {
                        const std::size_t count =
                            std::ranges::equal_range(rest, rest[0].group(), {}, &Pair::group).size();
                        score_group(scorer, *signals, rest.first(count), scores);
                        rest = rest.subspan(count);
                      }
                    });
  return scores;
}

}  // namespace

std::vector<float> score_links(const LinkScorer& scorer, std::span<const Link> links,
                               const Control& control) {
  const LinkLists& lists = scorer.evidence().links;
  // A known link between like nodes, without a direction, has no end that asks. It is scored from both.
  std::vector<Link> asked(links.begin(), links.end());
  std::vector<std::size_t> turned;
  for (std::size_t place = 0; place < links.size(); ++place) {
    const auto [source, target, relation] = links[place];
    if (source == kNoNode || target == kNoNode || (lists.by_relation() && relation == kNoRelation)) continue;
    const Channel channel = lists.channel_of(relation, false);
    if (lists.inverse(channel) != channel || !lists.has_link(source, channel, target) ||
        scorer.evidence().schema.kind(source) != scorer.evidence().schema.kind(target)) {
      continue;
    }
    asked.push_back({target, source, relation});
    turned.push_back(place);
  }
  std::vector<float> scores = scores_as_asked(scorer, asked, control);
  for (std::size_t index = 0; index < turned.size(); ++index)
    scores[turned[index]] = std::sqrt(scores[turned[index]]) * std::sqrt(scores[links.size() + index]);
  scores.resize(links.size());
  return scores;
}

}  // namespace amble
