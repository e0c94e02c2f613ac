#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cmath>

#include "base/reported_loop.h"
#include "base/threads.h"
#include "predict/path_walk.h"

namespace amble {
namespace {

// For each channel: the links whose paths are listed, the paths that are tried, and on how many links.
constexpr std::size_t kMinedLinks = 128;
constexpr std::size_t kTriedPaths = 96;
constexpr std::size_t kTrialLinks = 256;
// About so many steps are followed from each end of a mined link.
constexpr std::size_t kMostMinedSteps = 16384;
// As if each rule had also been wrong so often, which sinks those that were right once by luck.
constexpr float kDoubt = 4.0F;

struct Arc {
  NodeIndex source;
  NodeIndex target;
};

/// Finds and tries the rules of one channel after another.
class Miner {
 public:
  explicit Miner(const LinkLists& links) : links_(links), ends_(links.graph().node_count()) {}

  /// `sample` is of the channel's links, in random order.
  std::vector<PathRule> rules_of(Channel asked, std::span<const Arc> sample) {
    support_.clear();
    for (const Arc& link : sample.first(std::min(kMinedLinks, sample.size()))) count_paths(link);
    std::vector<std::pair<float, std::uint64_t>> ranked;
    for (const auto& [key, support] : support_) ranked.emplace_back(support, key);
    std::ranges::sort(ranked, std::greater());
    ranked.resize(std::min(ranked.size(), kTriedPaths));
    std::vector<Trial> trials(ranked.size());
    for (std::size_t index = 0; index < ranked.size(); ++index)
      trials[index].rule = rule_of(ranked[index].second);
    for (const Arc& link : sample) try_on(link.source, asked, trials);

    std::vector<PathRule> rules;
    for (Trial& trial : trials) {
      if (trial.links < 2) continue;
      trial.rule.confidence = trial.right / (trial.right + trial.wrong + kDoubt);
      trial.rule.precision = trial.right_chance / (trial.right_chance + trial.wrong_chance + kDoubt);
      rules.push_back(trial.rule);
    }
    std::ranges::stable_sort(rules, std::greater(), &PathRule::confidence);
    return rules;
  }

 private:
  struct Trial {
    PathRule rule;
    std::size_t links = 0;
    float right = 0;
    float wrong = 0;
    float right_chance = 0;
    float wrong_chance = 0;
  };

  // 16 bits for each channel, under a leading 1.
  static std::uint64_t extended(std::uint64_t key, Channel channel) { return key << 16U | channel; }
  static PathRule rule_of(std::uint64_t key) {
    PathRule rule = {.length = key >> 48U == 0 ? 2U : 3U};
    for (std::size_t step = rule.length; step-- > 0; key >>= 16U) rule.path[step] = static_cast<Channel>(key);
    return rule;
  }

  /// Calls visit(next node, channel, 1 / the arcs of that channel) for about `most` of the node's arcs.
  void for_each_step(NodeIndex node, std::size_t most, const auto& visit) const {
    const ArcRange all = links_.arcs(node);
    for (ArcRange arcs = {all.begin, all.begin}; arcs.end < all.end;) {
      arcs = links_.arcs(node, links_.channel(arcs.end));
      const std::size_t stride = all.size() <= most ? 1 : arcs.stride_for(std::max<std::size_t>(most / 8, 1));
      for (ArcIndex arc = arcs.begin; arc < arcs.end; arc += stride)
        visit(links_.target(arc), links_.channel(arc),
              static_cast<float>(stride) / static_cast<float>(arcs.size()));
    }
  }

  // Meets in the middle: two steps from the source, and one back from the target.
  void count_paths(Arc link) {
    lasts_.clear();
    for_each_step(link.target, kMostMinedSteps, [&](NodeIndex node, Channel back, float /*chance*/) {
      if (node != link.source) lasts_.emplace_back(node, links_.inverse(back));
    });
    std::ranges::sort(lasts_);
    ends_.clear();
    for (std::size_t index = lasts_.size(); index-- > 0;)
      ends_.reach(lasts_[index].first)[0] = static_cast<float>(index + 1);

    chances_.clear();
    const auto finish = [&](std::uint64_t key, NodeIndex node, float chance) {
      for (auto place = static_cast<std::size_t>(ends_[node][0]);
           place > 0 && place <= lasts_.size() && lasts_[place - 1].first == node; ++place) {
        const Channel last = lasts_[place - 1].second;
        chances_[extended(key, last)] +=
            chance / static_cast<float>(std::max<std::size_t>(links_.degree(node, last), 1));
      }
    };
    const std::size_t fan_out = kMostMinedSteps / std::min(links_.degree(link.source), 4 * kMostFirstSteps);
    for_each_step(link.source, 4 * kMostFirstSteps, [&](NodeIndex first, Channel one, float chance) {
      if (first == link.target || first == link.source) return;
      finish(extended(1, one), first, chance);
      for_each_step(first, fan_out, [&](NodeIndex second, Channel two, float share) {
        if (second != link.target) finish(extended(extended(1, one), two), second, chance * share);
      });
    });
    // The root favours paths that serve many links over those that are sure of a few.
    for (const auto& [key, chance] : chances_) support_[key] += std::sqrt(chance);
  }

  // One of the source's links counts as missing, and the others as known.
  void try_on(NodeIndex source, Channel asked, std::span<Trial> trials) {
    std::vector<Step> steps;
    for_each_step(source, 8 * kMostFirstSteps, [&](NodeIndex node, Channel channel, float /*chance*/) {
      if (node != source) steps.push_back({node, channel});
    });
    const ArcRange known = links_.arcs(source, asked);
    const float share = 1 / static_cast<float>(known.size());
    for (Trial& trial : trials) {
      ends_.clear();
      walk_rule(links_, trial.rule, source, steps,
                [&](NodeIndex node, float chance) { ends_.reach(node)[0] += chance; });
      bool found = false;
      for (const NodeIndex node : ends_.reached()) {
        const bool right = links_.find(known, node).has_value();
        (right ? trial.right : trial.wrong) += right ? share : 1;
        (right ? trial.right_chance : trial.wrong_chance) += ends_[node][0] * (right ? share : 1);
        found |= right;
      }
      trial.links += found ? 1 : 0;
    }
  }

  const LinkLists& links_;
  SparseSums ends_;
  std::vector<std::pair<NodeIndex, Channel>> lasts_;
  absl::flat_hash_map<std::uint64_t, float> chances_;
  absl::flat_hash_map<std::uint64_t, float> support_;
};

/// Up to `most` links of each channel, in random order, by reservoir sampling.
std::vector<std::vector<Arc>> sample_links(const LinkLists& links, std::size_t most, Random random) {
  std::vector<std::vector<Arc>> samples(links.channel_count());
  std::vector<std::uint64_t> seen(samples.size());
  for (NodeIndex node = 0; node < links.graph().node_count(); ++node) {
    for (ArcIndex arc = links.arcs(node).begin; arc < links.arcs(node).end; ++arc) {
      if (links.target(arc) == node) continue;
      std::vector<Arc>& sample = samples[links.channel(arc)];
      const std::uint64_t place = random.below(++seen[links.channel(arc)]);
      if (sample.size() < most) sample.push_back(place < sample.size() ? sample[place] : Arc{});
      if (place < most) sample[place] = {node, links.target(arc)};
    }
  }
  return samples;
}

}  // namespace

PathRules PathRules::mine(const LinkLists& links, Random random, const Control& control) {
  // Few channels can afford larger samples.
  constexpr std::size_t kTrialsInAll = 32768;
  PathRules rules;
  if (links.channel_count() == 1) return rules;
  const auto samples =
      sample_links(links, std::max(kTrialLinks, kTrialsInAll / links.channel_count()), random);
  rules.of_channel_.resize(samples.size());
  std::vector<std::optional<Miner>> miners(worker_count());
  parallel_reported({"finding paths", "relations", 0, samples.size()}, 1, control,
                    [&](std::size_t channel, std::size_t /*end*/) {
                      std::optional<Miner>& miner = miners[worker_index()];
                      if (!miner) miner.emplace(links);
                      rules.of_channel_[channel] =
                          miner->rules_of(static_cast<Channel>(channel), samples[channel]);
                    });
  return rules;
}

}  // namespace amble
