#include "update/placer.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/random.h"
#include "base/threads.h"
#include "kernels/dense.h"

namespace amble {
namespace {

constexpr std::size_t kLinkExamples = 4096;
constexpr std::size_t kTextExamples = 256;
constexpr std::size_t kMostTies = 256;
constexpr std::size_t kMostSecondTies = 24;

/// Up to `most` of the nodes with a vector that `suits`, one from each of as many equal stretches.
std::vector<NodeIndex> sample_of(const Matrix& table, std::size_t most, const auto& suits) {
  std::vector<NodeIndex> all;
  for (NodeIndex node = 0; node < table.rows(); ++node) {
    if (suits(node)) all.push_back(node);
  }
  std::vector<NodeIndex> sample(std::min(most, all.size()));
  Random random;
  for (std::size_t at = 0; at < sample.size(); ++at) {
    sample[at] = all[at * all.size() / sample.size() + random.below(all.size() / sample.size())];
  }
  std::erase_if(sample, [&](NodeIndex node) { return is_zero(table.row(node)); });
  return sample;
}

std::vector<WordIndex> words_needed(const Texts& texts, std::span<const NodeIndex> nodes,
                                    const Texts& old_texts, std::span<const NodeIndex> authors) {
  std::vector<WordIndex> words;
  for (const NodeIndex node : nodes) std::ranges::copy(texts.of(node), std::back_inserter(words));
  if (words.empty()) return words;
  for (const NodeIndex node : authors) std::ranges::copy(old_texts.of(node), std::back_inserter(words));
  return words;
}

double total_weight(std::span<const Tie> ties) {
  double total = 0;
  for (const Tie tie : ties) total += tie.weight;
  return total;
}

}  // namespace

struct Placer::HubMeans {
  absl::flat_hash_map<NodeIndex, std::size_t> rows;
  Matrix means;
};

Placer::Placer(const Texts& old_texts, const Matrix& old_table, const Surroundings& around,
               const Matrix& table, std::span<const NodeIndex> nodes)
    : around_(around),
      table_(table),
      width_(kernels::padded_width(table.columns())),
      authors_(
          sample_of(old_table, kTextExamples, [&](NodeIndex node) { return !old_texts.of(node).empty(); })),
      words_(old_texts, old_table, words_needed(around.graph().texts, nodes, old_texts, authors_)),
      text_distance_(fit_text_distance(old_texts)) {
  for (const NodeIndex node : nodes) {
    const TypeIndex type = around.graph().type(node);
    if (rules_.contains(type)) continue;
    const std::vector<NodeIndex> sample = sample_of(table_, kLinkExamples, [&](NodeIndex other) {
      return around_.graph().type(other) == type && around_.count(other) > 0;
    });
    const HubMeans hubs = hub_means(sample);
    std::array rules = {fit_links(sample, hubs, false), fit_links(sample, hubs, true)};
    rules_.emplace(type, std::move(rules[rules[1].map.error() < rules[0].map.error() ? 1 : 0]));
  }
}

std::vector<Tie> Placer::ties_of(NodeIndex node) const {
  std::vector<Tie> ties;
  around_.for_some(node, kMostTies, [&](Tie tie) { ties.push_back(tie); });
  return ties;
}

bool Placer::is_known(Tie tie, NodeIndex asker) const {
  return tie.node != asker && !is_zero(table_.row(tie.node));
}

void Placer::add_second_mean(NodeIndex first, NodeIndex asker, double share, float* sum) const {
  std::vector<Tie> seconds;
  seconds.reserve(kMostSecondTies);
  around_.for_some(first, kMostSecondTies, [&](Tie second) {
    kernels::prefetch_row(table_.row(second.node).data(), table_.columns());
    seconds.push_back(second);
  });
  std::erase_if(seconds, [&](Tie second) { return !is_known(second, asker); });
  if (seconds.empty()) seconds.push_back({first, 1});
  const double total = total_weight(seconds);
  for (const Tie tie : seconds) {
    kernels::add_scaled(table_.row(tie.node).data(), static_cast<float>(share * tie.weight / total),
                        table_.columns(), sum);
  }
}

Placer::HubMeans Placer::hub_means(std::span<const NodeIndex> sample) const {
  absl::flat_hash_set<NodeIndex> met;
  HubMeans hubs;
  std::vector<NodeIndex> nodes;
  for (const NodeIndex node : sample) {
    around_.for_some(node, kMostTies, [&](Tie tie) {
      if (around_.count(tie.node) <= kMostSecondTies || met.insert(tie.node).second) return;
      if (hubs.rows.try_emplace(tie.node, nodes.size()).second) nodes.push_back(tie.node);
    });
  }
  hubs.means = Matrix(nodes.size(), table_.columns());
  parallel_for(nodes.size(),
               [&](std::size_t row) { add_second_mean(nodes[row], kNoNode, 1, hubs.means.row(row).data()); });
  return hubs;
}

std::size_t Placer::write_means(NodeIndex node, std::span<const Tie> ties, bool discounts_hubs,
                                const HubMeans& hubs, std::span<float> means) const {
  std::ranges::fill(means, 0.0F);
  std::vector<Tie> firsts;
  std::ranges::copy_if(ties, std::back_inserter(firsts), [&](Tie tie) { return is_known(tie, node); });
  for (Tie& tie : firsts)
    tie.weight /= discounts_hubs ? std::sqrt(static_cast<float>(around_.count(tie.node))) : 1;
  const double total = total_weight(firsts);
  for (const Tie first : firsts) {
    const auto share = static_cast<float>(first.weight / total);
    kernels::add_scaled(table_.row(first.node).data(), share, table_.columns(), means.data());
    const auto hub = hubs.rows.find(first.node);
    bool serves = hub != hubs.rows.end();
    if (serves)
      around_.for_some(first.node, kMostSecondTies, [&](Tie second) { serves &= second.node != node; });
    if (serves) {
      kernels::add_scaled(hubs.means.row(hub->second).data(), share, table_.columns(), &means[width_]);
    } else {
      add_second_mean(first.node, node, share, &means[width_]);
    }
  }
  return firsts.size();
}

Placer::Rule Placer::fit_links(std::span<const NodeIndex> sample, const HubMeans& hubs,
                               bool discounts_hubs) const {
  Matrix all(sample.size(), 2 * width_);
  parallel_for(sample.size(), [&](std::size_t row) {
    write_means(sample[row], ties_of(sample[row]), discounts_hubs, hubs, all.row(row));
  });
  std::vector<std::size_t> tied;
  for (std::size_t row = 0; row < sample.size(); ++row) {
    if (!is_zero(all.row(row))) tied.push_back(row);
  }
  Matrix means(tied.size(), 2 * width_);
  Matrix vectors(tied.size(), width_);
  for (std::size_t row = 0; row < tied.size(); ++row) {
    std::ranges::copy(all.row(tied[row]), means.row(row).begin());
    std::ranges::copy(table_.row(sample[tied[row]]), vectors.row(row).begin());
  }
  return {discounts_hubs, {std::move(means), std::move(vectors)}};
}

// How far old nodes lie in the direction of their words, when those are learnt from the other nodes.
float Placer::fit_text_distance(const Texts& old_texts) const {
  constexpr float kLeastShare = 0.1F;
  const std::span<const float> mean = words_.mean();
  std::vector<float> point(mean.size());
  float total = 0;
  float count = 0;
  for (const NodeIndex node : authors_) {
    if (!words_.place(old_texts.of(node), 1, node, point)) continue;
    for (std::size_t at = 0; at < mean.size(); ++at)
      total += (point[at] - mean[at]) * (table_.row(node)[at] - mean[at]);
    ++count;
  }
  return std::max(total / std::max(count, 1.0F), kLeastShare * words_.spread());
}

bool Placer::place(NodeIndex node, std::span<const Tie> ties, std::span<const WordIndex> words,
                   std::span<float> vector) const {
  std::ranges::fill(vector, 0.0F);
  const bool by_text = !words.empty() && words_.place(words, text_distance_, node, vector);
  std::vector<float> means(2 * width_);
  const Rule& rule = rules_.at(around_.graph().type(node));
  const auto links = static_cast<float>(write_means(node, ties, rule.discounts_hubs, {}, means));
  if (links == 0) return by_text;
  std::vector<float> by_links(width_);
  rule.map.apply(means, by_links);
  const float share = by_text ? links / (links + 1) : 1;
  for (std::size_t at = 0; at < vector.size(); ++at) vector[at] += share * (by_links[at] - vector[at]);
  return true;
}

}  // namespace amble
