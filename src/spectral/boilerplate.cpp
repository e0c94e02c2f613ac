#include "spectral/boilerplate.h"

#include <algorithm>
#include <unordered_map>

#include "base/ramp.h"
#include "spectral/nearby_pairs.h"
#include "spectral/word_counts.h"

namespace amble {
namespace {

// A phrase is common if 0.5% to 1.5% of the texts hold it. Rarer ones do too little harm to tell from
// chance, and so do a handful of holders in a small network.
Ramp commonness(double texts) {
  return {3 + 0.005 * texts, 6 + 0.015 * texts};
}

// A placeholder's assortativity is 0 but for sampling error. That of a place or a subject is about 0.5.
constexpr Ramp kRelatedness = {0.08, 0.25};

// The texts that hold a phrase.
struct Holders {
  NodeIndex count = 0;
  NodeIndex last = kNoNode;
};

struct Evidence {
  double holders = 0;
  /// The nearby pairs whose first text holds the phrase, and those of them whose second does too.
  double pairs = 0;
  double shared = 0;

  double assortativity(double texts) const {
    const double share = holders / texts;
    // The 2 keeps a phrase that few pairs bear on, or that all texts hold, near 0.
    return (shared - pairs * share) / (pairs * (1 - share) + 2);
  }
};

}  // namespace

template <class Visit>
void Boilerplate::for_each_phrase(std::span<const WordIndex> text, Visit visit) const {
  constexpr std::uint64_t kScatter = 0x9E3779B97F4A7C15ULL;
  constexpr std::uint64_t kEdge = 0;
  constexpr std::uint64_t kAnyUnique = 1;
  constexpr std::uint64_t kRare = 2;
  const auto code_at = [&](std::size_t position) {
    if (position >= text.size()) return kEdge;
    const Frequency frequency = frequencies_[text[position]];
    if (frequency == Frequency::kCommon) return kRare + 1 + text[position];
    return frequency == Frequency::kRare ? kRare : kAnyUnique;
  };
  std::uint64_t before = kEdge;
  std::uint64_t middle = code_at(0);
  for (std::size_t position = 0; position < text.size(); ++position) {
    const std::uint64_t after = code_at(position + 1);
    if (before != kRare && middle != kRare && after != kRare && std::max({before, middle, after}) > kRare)
      visit((before << 32U ^ middle) * kScatter + after, position);
    before = std::exchange(middle, after);
  }
}

Boilerplate::Boilerplate(const Graph& graph, const Transitions& transitions) {
  const double least_holders = commonness(static_cast<double>(count_texts(graph))).from;
  for (const NodeIndex holders : word_holders(graph)) {
    const Frequency shared = holders > least_holders ? Frequency::kCommon : Frequency::kRare;
    frequencies_.push_back(holders == 1 ? Frequency::kUnique : shared);
  }
  const NearbyPairs sample =
      sample_nearby_pairs(transitions, [&](NodeIndex node) { return !graph.texts.of(node).empty(); });
  const auto texts = static_cast<double>(sample.nodes.size());
  const Ramp common = commonness(texts);

  absl::flat_hash_map<std::uint64_t, Holders> holders;
  for (const NodeIndex node : sample.nodes) {
    for_each_phrase(graph.texts.of(node), [&](std::uint64_t key, std::size_t /*position*/) {
      Holders& seen = holders[key];
      if (std::exchange(seen.last, node) != node) ++seen.count;
    });
  }
  absl::flat_hash_map<std::uint64_t, Evidence> phrases;
  for (const auto& [key, seen] : holders) {
    if (common(seen.count) > 0) phrases[key].holders = seen.count;
  }
  if (phrases.empty()) return;

  // A node is in many pairs, so its common phrases are looked up once, and kept in order.
  std::unordered_map<NodeIndex, std::vector<Evidence*>> known;
  const auto phrases_of = [&](NodeIndex node) -> const std::vector<Evidence*>& {
    const auto [entry, is_new] = known.try_emplace(node);
    std::vector<Evidence*>& held = entry->second;
    if (!is_new) return held;
    for_each_phrase(graph.texts.of(node), [&](std::uint64_t key, std::size_t /*position*/) {
      if (const auto found = phrases.find(key); found != phrases.end()) held.push_back(&found->second);
    });
    std::ranges::sort(held);
    held.erase(std::unique(held.begin(), held.end()), held.end());
    return held;
  };
  for (const auto& [first, second] : sample.pairs) {
    for (Evidence* phrase : phrases_of(first)) {
      ++phrase->pairs;
      phrase->shared += std::ranges::binary_search(phrases_of(second), phrase) ? 1 : 0;
    }
  }
  for (const auto& [key, phrase] : phrases) {
    const double weight = 1 - common(phrase.holders) * (1 - kRelatedness(phrase.assortativity(texts)));
    if (weight < 1) weights_[key] = static_cast<float>(weight);
  }
}

void Boilerplate::weigh(std::span<const WordIndex> text, std::span<float> weights) const {
  if (weights_.empty()) return;
  for_each_phrase(text, [&](std::uint64_t key, std::size_t middle) {
    const auto found = weights_.find(key);
    if (found == weights_.end()) return;
    for (std::size_t at = std::max<std::size_t>(middle, 1) - 1; at < std::min(middle + 2, text.size()); ++at)
      weights[at] = std::min(weights[at], found->second);
  });
}

}  // namespace amble
