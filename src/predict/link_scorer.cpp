#include "predict/link_scorer.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/ramp.h"
#include "linalg/normalise.h"
#include "predict/fit.h"

namespace amble {
namespace {

// The vectors know the text, the features and the far reaches of the network. But they were trained on every
// link, so no hidden one can show what their cosine is worth. It counts where the filter knows little: with
// one weight for a source whose walks reach few nodes, more if it has content, and another for a target that
// they miss.
constexpr float kSparseSourceWeight = 8;
constexpr float kContentWeight = 14;
// Half of that remains at so many nodes, or at this share of all.
constexpr float kHalfWeightReach = 50;
constexpr float kHalfWeightShare = 0.05F;
constexpr float kHalfWeightWalks = 0.25F;
constexpr float kUnreachedTargetWeight = 6;
// A cosine knows nothing of popularity, so that comes in beside it.
constexpr float kPopularityInCosine = 0.1F;
// By the sum of the weights of walks and votes, which is above 1 in any network with communities.
constexpr Ramp kTrust = {0.5, 1};
// A hidden link that no walk reaches has a cosine that is about this share below the usual one.
constexpr float kUnreachedCosineLoss = 0.5F;
constexpr std::size_t kMostChannels = 8;

float fading(float evidence) {
  return 1 / (1 + evidence * evidence);
}

const Matrix* table_of(const Model& model, const char* name) {
  const auto found = model.parameters.tables.find(name);
  return found == model.parameters.tables.end() ? nullptr : &found->second;
}

std::optional<LinkWeights> saved_weights(const Model& model, const char* name, const LinkLists& links) {
  const Matrix* table = table_of(model, name);
  return table == nullptr ? std::nullopt : LinkWeights::from_table(*table, links);
}

LinkWeights filter_weights_of(const Model& model, const LinkEvidence& evidence, const Control& control) {
  std::optional<LinkWeights> saved = saved_weights(model, kFilterWeightsTable, evidence.links);
  return saved ? std::move(*saved) : fit_filter_weights(evidence, control);
}

}  // namespace

LinkScorer::LinkScorer(const Model& model, const Control& control)
    : vectors_(model.vectors),
      evidence_(*model.graph),
      filter_weights_(filter_weights_of(model, evidence_, control)),
      pool_(evidence_) {
  take_up(model);
}

LinkScorer::LinkScorer(const Model& outline, const TensorReader& reader, const StoredVectors& vectors,
                       const Control& control)
    : vectors_(vectors),
      evidence_(*outline.graph, reader),
      filter_weights_(filter_weights_of(outline, evidence_, control)),
      pool_(evidence_) {
  take_up(outline);
}

void LinkScorer::take_up(const Model& model) {
  joined_weights_ = saved_weights(model, kJoinedWeightsTable, evidence_.links);
  if (joined_weights_) evidence_.learnt = LinkModel::of(model.parameters, vectors_);
  if (const Matrix* rules = table_of(model, kPathRulesTable); rules != nullptr && evidence_.learnt)
    evidence_.rules = PathRules::from_table(*rules, evidence_.links);

  constexpr std::size_t kSample = 256;
  const LinkLists& links = evidence_.links;
  for (std::size_t index = 0; index < kSample; ++index) {
    const ArcIndex arc = index * links.targets().size() / kSample;
    const NodeIndex source = links.source(arc);
    usual_cosine_ += cosine(direction_of({.source = source}), links.target(arc)) / kSample;
    usual_popularity_ += std::log1p(links.volume(links.target(arc))) / kSample;
  }
}

// A basket's owner is of the kind that most often links to what is in it.
Kind LinkScorer::kind_of(NodeIndex source, std::span<const NodeIndex> basket) const {
  constexpr std::size_t kSample = 64;
  const auto& [links, schema, rules, learnt] = evidence_;
  if (source != kNoNode && schema.kind(source) < schema.kind_count()) return schema.kind(source);
  std::map<Kind, std::size_t> counts = {{0, 0}};
  for (const NodeIndex node : basket.first(std::min(basket.size(), kSample))) {
    const ArcRange arcs = links.arcs(node);
    for (ArcIndex arc = arcs.begin; arc < arcs.end; arc += arcs.stride_for(kSample))
      ++counts[schema.kind(links.target(arc))];
  }
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
}

LinkQuestion LinkScorer::question_of(NodeIndex source, std::span<const NodeIndex> basket,
                                     Channel channel) const {
  LinkQuestion question = {source, {kind_of(source, basket), channel}, basket};
  const std::vector<Kind>& able = evidence_.schema.kinds_with(channel);
  const bool has_type = source != kNoNode && !graph().type_names.empty();
  if (evidence_.links.by_relation() && !has_type && !able.empty() &&
      !evidence_.schema.can_start(question.end))
    question.end.kind = able.front();
  return question;
}

std::vector<Channel> LinkScorer::likely_channels(NodeIndex source, std::span<const NodeIndex> basket,
                                                 bool incoming,
                                                 absl::FunctionRef<bool(Channel)> wanted) const {
  const LinkLists& links = evidence_.links;
  if (!links.by_relation()) return {links.channel_of(0, incoming)};
  const Kind kind = kind_of(source, basket);
  std::vector<std::pair<float, Channel>> ranked;
  for (const Channel channel : evidence_.schema.channels_of(kind)) {
    if (!wanted(channel) || (links.graph().directed && links.is_incoming(channel) != incoming)) continue;
    if (basket.empty()) {
      const std::size_t count = source == kNoNode ? 0 : links.degree(source, channel);
      ranked.emplace_back(evidence_.schema.appetite({kind, channel}, count), channel);
      continue;
    }
    float share = 0;
    for (const NodeIndex node : basket)
      share += static_cast<float>(links.degree(node, links.inverse(channel))) /
               static_cast<float>(links.degree(node) + 1);
    ranked.emplace_back(share, channel);
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.first; });
  // A basket asks for more of the same.
  ranked.resize(std::min(ranked.size(), basket.empty() ? kMostChannels : 1));
  std::vector<Channel> channels(ranked.size());
  std::ranges::transform(ranked, channels.begin(), [](const auto& entry) { return entry.second; });
  return channels;
}

std::vector<float> LinkScorer::direction_of(const LinkQuestion& question) const {
  std::vector<float> sum(vectors_.columns());
  std::vector<float> unit(sum.size());
  const auto add = [&](NodeIndex node, std::size_t weight) {
    normalise(vectors_.row(node), unit);
    kernels::add_scaled(unit.data(), static_cast<float>(weight), unit.size(), sum.data());
  };
  if (question.source != kNoNode) add(question.source, evidence_.links.degree(question.source) + 1);
  for (const NodeIndex node : question.basket) add(node, 1);
  normalise(sum);
  return sum;
}

float LinkScorer::cosine(std::span<const float> direction, NodeIndex target) const {
  const float* vector = vectors_.row(target).data();
  const float cosine = kernels::dot(direction.data(), vector, direction.size()) /
                       std::sqrt(kernels::dot(vector, vector, direction.size()));
  return std::isfinite(cosine) ? cosine : 0;
}

void LinkScorer::add_cosines(const Signals& signals, std::span<const LogitFeatures> rows,
                             std::span<Neighbour> log_odds) const {
  const LinkQuestion& question = signals.question();
  const std::vector<float> direction = direction_of(question);
  const auto reach = static_cast<float>(signals.filter().two_steps().reached().size());
  const float sparseness =
      fading(reach / std::min(kHalfWeightReach, kHalfWeightShare * static_cast<float>(vectors_.rows())));
  const float for_content = evidence_.schema.has_content(question.source) ? kContentWeight * sparseness : 0;
  // Vectors are made of the links. Where walks along those tell nothing of hidden ones, neither do they.
  const LogitFeatures& weights = filter_weights_.of(question.end);
  const auto trust = static_cast<float>(
      kTrust(weights[kOnwardWalks] + std::accumulate(&weights[kCloseness], &weights[kPaths], 0.0F)));
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const LogitFeatures& row = rows[index];
    const float unreached =
        fading((row[kVotes] + row[kOnwardWalks] + row[kOnwardWalks + 1]) / kHalfWeightWalks);
    const float weight = trust * (kSparseSourceWeight * sparseness + kUnreachedTargetWeight * unreached);
    // The vectors have seen a link that is held out, so it gets the cosine that a hidden one would have.
    const float lead = question.held_out ? -kUnreachedCosineLoss * unreached * usual_cosine_
                                         : cosine(direction, log_odds[index].node) - usual_cosine_;
    log_odds[index].score +=
        (weight + for_content) * lead + weight * kPopularityInCosine * (row[kPopularity] - usual_popularity_);
  }
}

std::vector<Neighbour> LinkScorer::score(Signals& signals, std::span<const NodeIndex> targets) const {
  const LinkQuestion& question = signals.question();
  const LinkWeights& weights =
      !evidence_.learnt || question.held_out ? filter_weights_ : joined_weights_.value();
  for (const NodeIndex target : targets)
    kernels::prefetch_row(vectors_.row(target).data(), vectors_.columns());
  const std::vector<LogitFeatures> rows = signals.of(targets);
  const float channel_share = evidence_.schema.appetite(question.end, signals.link_count()) /
                              static_cast<float>(signals.degree() + 1);
  // What a source only disliked draws it to nothing much.
  const float offset = std::log(channel_share * std::min(signals.mean_strength(), 1.0F)) -
                       weights.usual_log_partition(question.end, signals.link_count());
  std::vector<Neighbour> scored(targets.size());
  for (std::size_t index = 0; index < targets.size(); ++index)
    scored[index] = {targets[index], logit(rows[index], weights.of(question.end)) + offset};
  if (!evidence_.learnt) add_cosines(signals, rows, scored);
  for (auto& [target, score] : scored) score = signals.is_possible(target) ? 1 / (1 + std::exp(-score)) : 0;
  return scored;
}

std::vector<Neighbour> LinkScorer::score_known(Signals& signals, LinkQuestion question,
                                               std::span<const NodeIndex> targets) const {
  std::vector<Neighbour> scored(targets.size());
  std::array<std::vector<std::size_t>, LinkQuestion::kFolds> folds;
  for (std::size_t index = 0; index < targets.size(); ++index)
    folds[question.fold_of(targets[index], evidence_.links)].push_back(index);
  for (std::size_t fold = 0; fold < folds.size(); ++fold) {
    if (folds[fold].empty()) continue;
    question.held_out = fold;
    signals.open(question);
    std::vector<NodeIndex> some(folds[fold].size());
    std::ranges::transform(folds[fold], some.begin(), [&](std::size_t index) { return targets[index]; });
    const std::vector<Neighbour> scores = score(signals, some);
    for (std::size_t at = 0; at < some.size(); ++at) scored[folds[fold][at]] = scores[at];
  }
  return scored;
}

}  // namespace amble
