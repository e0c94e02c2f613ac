#include "spectral/boilerplate.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "base/ramp.h"
#include "base/sort_distinct.h"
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
// By the pairs that bear on it, or the matches that chance would give: nothing is dropped without evidence.
constexpr Ramp kEvidence = {1, 8};
// By the share of a text's words that are boilerplate.
constexpr Ramp kForm = {0.15, 0.33};
// By how many times as often as by chance a neighbour's text has a form's fields.
constexpr Ramp kRelatedFields = {1.4, 2};

// The texts that hold a phrase.
struct Holders {
  NodeIndex count = 0;
  NodeIndex last = kNoNode;
};

struct RepeatEvidence {
  double holders = 0;
  /// The nearby pairs whose first text holds the phrase, and those of them whose second does too.
  double pairs = 0;
  double shared = 0;

  double relatedness(double texts) const {
    const double share = holders / texts;
    // The 2 keeps a phrase that all texts hold near 0.
    return kRelatedness((shared - pairs * share) / (pairs * (1 - share) + 2));
  }
};

// Counts the sample's pairs into the evidence of whatever `find` lists for a node.
void count_pairs(const NearbyPairs& sample,
                 absl::FunctionRef<void(NodeIndex, std::vector<RepeatEvidence*>&)> find) {
  // A node is in many pairs, so its list is made once, and kept in order.
  std::unordered_map<NodeIndex, std::vector<RepeatEvidence*>> known;
  const auto list_of = [&](NodeIndex node) -> const std::vector<RepeatEvidence*>& {
    const auto [entry, is_new] = known.try_emplace(node);
    std::vector<RepeatEvidence*>& held = entry->second;
    if (!is_new) return held;
    find(node, held);
    sort_distinct(held);
    return held;
  };
  for (const auto& [first, second] : sample.pairs) {
    const std::vector<RepeatEvidence*>& own = list_of(first);
    if (own.empty()) continue;
    const std::vector<RepeatEvidence*>& theirs = list_of(second);
    auto other = theirs.begin();
    for (RepeatEvidence* evidence : own) {
      while (other != theirs.end() && *other < evidence) ++other;
      ++evidence->pairs;
      evidence->shared += other != theirs.end() && *other == evidence ? 1 : 0;
    }
  }
}

}  // namespace

template <class Visit>
void Boilerplate::for_each_phrase(std::span<const WordIndex> text, Visit visit) const {
  constexpr std::uint64_t kScatter = 0x9E3779B97F4A7C15ULL;
  constexpr std::uint64_t kEdge = 0;
  constexpr std::uint64_t kAnyUnique = 1;
  constexpr std::uint64_t kRare = 2;
  const auto code_at = [&](std::size_t position) {
    if (position >= text.size()) return kEdge;
    const NodeIndex holders = holders_[text[position]];
    if (holders > most_for_rare_) return kRare + 1 + text[position];
    return holders > 1 ? kRare : kAnyUnique;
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

Boilerplate::Boilerplate(const Graph& graph, const Transitions& transitions) : holders_(word_holders(graph)) {
  const auto text_count = static_cast<double>(count_texts(graph));
  most_for_rare_ = static_cast<NodeIndex>(commonness(text_count).from);
  const NearbyPairs sample =
      sample_nearby_pairs(transitions, [&](NodeIndex node) { return !graph.texts.of(node).empty(); });
  judge_phrases(graph.texts, sample);
  if (!phrases_.empty()) judge_fields(graph.texts, sample, text_count);
}

void Boilerplate::judge_phrases(const Texts& texts, const NearbyPairs& sample) {
  const auto sampled = static_cast<double>(sample.nodes.size());
  const Ramp common = commonness(sampled);
  absl::flat_hash_map<std::uint64_t, Holders> holders;
  for (const NodeIndex node : sample.nodes) {
    for_each_phrase(texts.of(node), [&](std::uint64_t key, std::size_t /*position*/) {
      Holders& seen = holders[key];
      if (std::exchange(seen.last, node) != node) ++seen.count;
    });
  }
  absl::flat_hash_map<std::uint64_t, RepeatEvidence> phrases;
  for (const auto& [key, seen] : holders) {
    if (common(seen.count) > 0) phrases[key].holders = seen.count;
  }
  if (phrases.empty()) return;

  // A word is judged alone where it stands in a common phrase, so its other uses do not speak for it.
  std::unordered_map<WordIndex, RepeatEvidence> words;
  const auto find = [&](NodeIndex node, std::vector<RepeatEvidence*>& held) {
    const std::span<const WordIndex> text = texts.of(node);
    for_each_phrase(text, [&](std::uint64_t key, std::size_t middle) {
      const auto found = phrases.find(key);
      if (found == phrases.end()) return;
      held.push_back(&found->second);
      for (std::size_t at = std::max<std::size_t>(middle, 1) - 1; at < std::min(middle + 2, text.size());
           ++at) {
        if (holders_[text[at]] > 1) held.push_back(&words[text[at]]);
      }
    });
  };
  count_pairs(sample, find);

  for (const auto& [key, phrase] : phrases) {
    const double doubt = common(phrase.holders) * kEvidence(phrase.pairs) * (1 - phrase.relatedness(sampled));
    if (doubt > 0) phrases_[key] = {static_cast<float>(1 - doubt), static_cast<NodeIndex>(phrase.holders)};
  }
  least_weights_.resize(holders_.size());
  for (auto& [word, evidence] : words) {
    evidence.holders = evidence.pairs;
    least_weights_[word] =
        static_cast<float>(evidence.relatedness(std::max(static_cast<double>(sample.pairs.size()), 1.0)));
  }
}

void Boilerplate::judge_fields(const Texts& texts, const NearbyPairs& sample, double text_count) {
  struct Matches {
    double found = 0;
    double by_chance = 0;
  };
  absl::flat_hash_map<const Phrase*, Matches> forms;
  std::vector<float> weights;
  std::vector<std::size_t> last_pair(holders_.size(), SIZE_MAX);
  Form form;
  for (std::size_t pair = 0; pair < sample.pairs.size(); ++pair) {
    const auto [first, second] = sample.pairs[pair];
    const std::span<const WordIndex> text = texts.of(first);
    if (pair == 0 || sample.pairs[pair - 1].first != first) {
      weights.assign(text.size(), 1);
      form = weigh_phrases(text, weights);
    }
    if (form.certainty == 0) continue;
    for (const WordIndex word : texts.of(second)) last_pair[word] = pair;
    Matches& matches = forms[form.phrase];
    for (std::size_t at = 0; at < text.size(); ++at) {
      // A word that many texts have matches often and says little, so it counts less.
      const double share = (holders_[text[at]] - 1) / text_count;
      const double counts = weights[at] / (1 + 20 * share);
      matches.found += last_pair[text[at]] == pair ? counts : 0;
      matches.by_chance += counts * share;
    }
  }
  for (auto& [key, phrase] : phrases_) {
    const Matches matches = forms[&phrase];
    if (matches.by_chance == 0) continue;
    phrase.field_weight = static_cast<float>(1 - kEvidence(matches.by_chance) *
                                                     (1 - kRelatedFields(matches.found / matches.by_chance)));
  }
}

Boilerplate::Form Boilerplate::weigh_phrases(std::span<const WordIndex> text,
                                             std::span<float> weights) const {
  Form form;
  for_each_phrase(text, [&](std::uint64_t key, std::size_t middle) {
    const auto found = phrases_.find(key);
    if (found == phrases_.end()) return;
    const Phrase& phrase = found->second;
    if (form.phrase == nullptr || phrase.holders > form.phrase->holders) form.phrase = &phrase;
    for (std::size_t at = std::max<std::size_t>(middle, 1) - 1; at < std::min(middle + 2, text.size()); ++at)
      weights[at] = std::min(weights[at], std::max(phrase.weight, least_weights_[text[at]]));
  });
  if (form.phrase != nullptr)
    form.certainty =
        kForm(1 - std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(text.size()));
  return form;
}

void Boilerplate::weigh(std::span<const WordIndex> text, std::span<float> weights) const {
  if (phrases_.empty()) return;
  const Form form = weigh_phrases(text, weights);
  if (form.certainty == 0) return;
  const auto most = static_cast<float>(std::lerp(1, form.phrase->field_weight, form.certainty));
  for (std::size_t at = 0; at < text.size(); ++at)
    weights[at] = std::min(weights[at], std::max(most, least_weights_[text[at]]));
}

}  // namespace amble
