#include "predict/signals.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/sparse.h"
#include "search/top_k.h"

namespace amble {
namespace {

// The sums below which a signal is linear, and above which it is logarithmic: about where chance ends.
constexpr float kOverlapUnit = 0.01F;
constexpr float kBackWalkUnit = 0.05F;
constexpr float kOnwardWalkUnit = 0.003F;
constexpr float kClosenessUnit = 0.04F;
constexpr float kVoteUnit = 0.0003F;
constexpr Sums kPathUnits = {{0.003F, 0.003F, 0.001F, 1}};

// From here on, another link to the target is the first reason for the new one.
constexpr float kTellingOverlap = 0.05F;
// The weights are those of a source with so many links, unless the fit finds that others differ.
constexpr float kUsualDegree = 20;
constexpr float kImpossible = -std::numeric_limits<float>::infinity();

void add_best(const SparseSums& sums, std::size_t most, absl::FunctionRef<bool(NodeIndex)> allows,
              std::vector<NodeIndex>& nodes, const auto& merit) {
  TopK best(most);
  for (const NodeIndex node : sums.reached()) {
    const float score = merit(node, sums[node]);
    if (score >= best.threshold() && allows(node)) best.offer({node, score});
  }
  for (const Neighbour& neighbour : std::move(best).unsorted()) nodes.push_back(neighbour.node);
}

// A hub is described well enough by so many of its links in each channel.
void thin_out(std::vector<Step>& steps) {
  constexpr std::size_t kMostSteps = 2048;
  if (steps.size() <= kMostSteps) return;
  std::vector<Step> kept;
  for (auto first = steps.begin(); first != steps.end();) {
    const auto same = std::ranges::equal_range(first, steps.end(), first->channel, {}, &Step::channel);
    const std::size_t stride = ArcRange{0, same.size()}.stride_for(kMostSteps);
    for (std::size_t index = 0; index < same.size(); index += stride)
      kept.push_back(first[static_cast<std::ptrdiff_t>(index)]);
    first = same.end();
  }
  steps = std::move(kept);
}

}  // namespace

std::size_t LinkQuestion::fold_of(NodeIndex target, const LinkLists& links) const {
  const ArcRange own = source == kNoNode ? ArcRange() : links.arcs(source, end.channel);
  if (const std::optional<ArcIndex> arc = links.find(own, target)) return (*arc - own.begin) % kFolds;
  return (own.size() + static_cast<std::size_t>(std::ranges::lower_bound(basket, target) - basket.begin())) %
         kFolds;
}

void LinkEvidence::learnt_query(const LinkQuestion& question, std::span<float> query) const {
  const LinkModel& model = learnt.value();
  const RelationIndex relation = links.by_relation() ? links.relation_of(question.end.channel) : 0;
  const bool incoming = links.is_incoming(question.end.channel);
  std::ranges::fill(query, 0.0F);
  if (question.source != kNoNode) model.query(question.source, relation, incoming, query);
  if (question.basket.empty()) return;
  std::vector<float> of_basket(query.size());
  model.basket_query(question.basket, relation, incoming, of_basket);
  const std::size_t own = question.source == kNoNode ? 0 : links.degree(question.source);
  const float share =
      static_cast<float>(question.basket.size()) / static_cast<float>(question.basket.size() + own);
  for (std::size_t at = 0; at < query.size(); ++at) query[at] = std::lerp(query[at], of_basket[at], share);
}

Signals::Signals(const LinkEvidence& evidence)
    : evidence_(evidence),
      links_(evidence.links),
      filter_(links_),
      paths_(evidence.rules.empty() ? 0 : links_.graph().node_count()),
      query_(evidence.learnt ? evidence.learnt->dimensions() : 0) {}

void Signals::open(const LinkQuestion& question) {
  question_ = question;
  uses_learnt_ = evidence_.learnt && !question.held_out;
  affinities_.assign(evidence_.schema.kind_count() + 1, std::numeric_limits<float>::quiet_NaN());
  gather_steps();
  filter_.find_peers(question.source, steps_, question.end.channel);
  if (!uses_learnt_) return;
  evidence_.learnt_query(question, query_);
  if (!evidence_.rules.empty())
    evidence_.rules.apply(links_, question.source, steps_, question.end.channel, paths_);
}

void Signals::gather_steps() {
  const Channel asked = question_.end.channel;
  const ArcRange all = question_.source == kNoNode ? ArcRange() : links_.arcs(question_.source);
  const ArcRange own = question_.source == kNoNode ? ArcRange() : links_.arcs(question_.source, asked);
  steps_.clear();
  held_out_.clear();
  overlaps_.clear();
  std::size_t place = 0;
  const auto add_own = [&](NodeIndex node, float strength) {
    const bool hidden = place++ % LinkQuestion::kFolds == question_.held_out;
    if (node == question_.source) return;
    hidden ? held_out_.push_back(node) : steps_.push_back({node, asked, strength});
  };
  const auto add_others = [&](ArcRange arcs) {
    for (ArcIndex arc = arcs.begin; arc < arcs.end; ++arc) {
      const Step step = {links_.target(arc), links_.channel(arc), links_.strength(arc)};
      if (step.node == question_.source) continue;
      steps_.push_back(step);
      if (const float overlap = evidence_.schema.overlap(step.channel, asked); overlap > 0)
        overlaps_.push_back({step.node, overlap});
    }
  };
  add_others({all.begin, own.begin});
  for (ArcIndex arc = own.begin; arc < own.end; ++arc) add_own(links_.target(arc), links_.strength(arc));
  for (const NodeIndex node : question_.basket) add_own(node, 1);
  add_others({own.end, all.end});
  link_count_ = place - held_out_.size();
  degree_ = steps_.size();
  float volume = 0;
  for (const Step& step : steps_) volume += step.strength;
  mean_strength_ = steps_.empty() ? 1 : volume / static_cast<float>(degree_);
  std::ranges::sort(held_out_);
  std::ranges::sort(overlaps_, {}, [](const Neighbour& one) { return std::pair(one.node, -one.score); });
  thin_out(steps_);
}

float Signals::affinity(Kind target) {
  float& affinity = affinities_[target];
  if (std::isnan(affinity)) affinity = evidence_.schema.affinity(question_.end, target).value_or(kImpossible);
  return affinity;
}

float Signals::overlap(NodeIndex target) const {
  const auto found = std::ranges::lower_bound(overlaps_, target, {}, &Neighbour::node);
  return found != overlaps_.end() && found->node == target ? found->score : 0;
}

bool Signals::is_possible(NodeIndex target) {
  const Channel channel = question_.end.channel;
  return affinity(evidence_.schema.kind(target)) > kImpossible && target != question_.source &&
         (!evidence_.schema.has_fixed_targets(channel) || links_.degree(target, links_.inverse(channel)) > 0);
}

bool Signals::is_known(NodeIndex target) const {
  return (question_.source != kNoNode && links_.has_link(question_.source, question_.end.channel, target)) ||
         std::ranges::binary_search(question_.basket, target);
}

std::vector<NodeIndex> Signals::candidates(std::size_t most, absl::FunctionRef<bool(NodeIndex)> allows) {
  filter_.count_votes();
  std::vector<NodeIndex> nodes;
  add_best(filter_.votes(), most, allows, nodes,
           [&](NodeIndex node, const Sums& sums) { return (sums[0] + sums[1]) * links_.damping(node); });
  add_best(filter_.two_steps(), most / 2, allows, nodes, [&](NodeIndex node, const Sums& sums) {
    return (sums[0] + sums[1]) * links_.damping(node) + sums[2] + sums[3];
  });
  if (uses_learnt_)
    add_best(paths_, most / 2, allows, nodes,
             [](NodeIndex /*node*/, const Sums& sums) { return sums[1] + sums[2]; });
  for (const Neighbour& linked : overlaps_) {
    if (allows(linked.node)) nodes.push_back(linked.node);
  }
  const LinkSchema& schema = evidence_.schema;
  const Channel back = links_.inverse(question_.end.channel);
  const std::size_t kinds = std::max<std::size_t>(schema.kinds_with(back).size(), 1);
  TopK popular(most / 4);
  for (const Kind kind : schema.kinds_with(back)) {
    if (affinity(kind) == kImpossible) continue;
    // Twice a kind's even share, and as many again as the source may have of them already.
    const std::size_t wanted = std::min(most / 4, most / kinds + 1) + std::min(link_count_ / kinds, most);
    for (const NodeIndex node : schema.popular(question_.end.channel, kind, wanted)) {
      if (allows(node)) popular.offer({node, static_cast<float>(links_.degree(node, back))});
    }
  }
  for (const Neighbour& neighbour : std::move(popular).unsorted()) nodes.push_back(neighbour.node);
  sort_distinct(nodes);
  return nodes;
}

std::vector<LogitFeatures> Signals::of(std::span<const NodeIndex> targets) {
  const Channel back = links_.inverse(question_.end.channel);
  std::vector<LogitFeatures> rows(targets.size());
  for (std::size_t index = 0; index < targets.size(); ++index) {
    const NodeIndex target = targets[index];
    LogitFeatures& row = rows[index];
    const bool is_hidden = std::ranges::binary_search(held_out_, target) &&
                           !std::ranges::binary_search(question_.basket, target);
    const float hidden = is_hidden ? 1 : 0;
    const float strength =
        links_.volume(target) / static_cast<float>(std::max<std::size_t>(links_.degree(target), 1));
    row[kPopularity] = (static_cast<float>(links_.degree(target, back)) - hidden) * strength;
    row[kVolume] = (static_cast<float>(links_.degree(target)) - hidden) * strength;
    row[kOverlap] = overlap(target) / kOverlapUnit;
    // A popular target gets some votes by chance.
    const float vote_unit = kVoteUnit * std::sqrt(row[kPopularity] + 1);
    const Sums votes = filter_.votes_for(target);
    for (std::size_t lane = 0; lane < votes.size(); ++lane) row[kVotes + lane] = votes[lane] / vote_unit;
    const Sums& walks = filter_.two_steps()[target];
    row[kBackWalks] = (walks[0] + walks[1]) / kBackWalkUnit;
    row[kOnwardWalks] = walks[2] / kOnwardWalkUnit;
    row[kOnwardWalks + 1] = walks[3] / kOnwardWalkUnit;
    row[kCloseness] = filter_.closeness(target, row[kPopularity]) / kClosenessUnit;
    for (std::size_t lane = 0; lane < kLearnt - kPaths && uses_learnt_ && !evidence_.rules.empty(); ++lane)
      row[kPaths + lane] = paths_[target][lane] / kPathUnits[lane];
  }
  const float activity = std::log(static_cast<float>(degree_ + 1) / kUsualDegree) / 2;
  for (std::size_t index = 0; index < targets.size(); ++index) {
    const NodeIndex target = targets[index];
    LogitFeatures& row = rows[index];
    kernels::log_one_plus(row);
    const float affinity = this->affinity(evidence_.schema.kind(target));
    row[kSuitability] =
        links_.by_relation() ? (row[kPopularity] > 0 ? 1.0F : 0.0F) : (affinity > kImpossible ? affinity : 0);
    if (uses_learnt_) {
      row[kLearnt] =
          kernels::dot(query_.data(), evidence_.learnt->targets().row(target).data(), query_.size());
    } else {
      row[kPopularityByActivity] = activity * row[kPopularity];
    }
  }
  return rows;
}

std::vector<NodeIndex> Signals::reasons(NodeIndex target, std::size_t most) const {
  const std::vector<float> shares = filter_.contributions(steps_, target);
  TopK best(steps_.size() + 1);
  for (std::size_t index = 0; index < steps_.size(); ++index) {
    if (shares[index] > 0 && steps_[index].node != target) best.offer({steps_[index].node, shares[index]});
  }
  std::vector<NodeIndex> nodes;
  if (overlap(target) >= kTellingOverlap) nodes.push_back(target);
  for (const Neighbour& reason : std::move(best).sorted()) {
    if (nodes.size() < most && std::ranges::count(nodes, reason.node) == 0) nodes.push_back(reason.node);
  }
  return nodes;
}

}  // namespace amble
