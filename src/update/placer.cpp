#include "update/placer.h"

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

}  // namespace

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
    std::array rules = {fit_links(type, false), fit_links(type, true)};
    rules_.emplace(type, std::move(rules[rules[1].map.error() < rules[0].map.error() ? 1 : 0]));
  }
}

std::vector<Tie> Placer::ties_of(NodeIndex node) const {
  std::vector<Tie> ties;
  around_.for_some(node, kMostTies, [&](Tie tie) { ties.push_back(tie); });
  return ties;
}

std::size_t Placer::write_means(NodeIndex node, std::span<const Tie> ties, bool discounts_hubs,
                                std::span<float> means) const {
  const auto is_known = [&](Tie tie) { return tie.node != node && !is_zero(table_.row(tie.node)); };
  const auto add_mean = [&](std::span<const Tie> some, double share, float* sum, const auto& with_each) {
    double total = 0;
    for (const Tie tie : some) total += tie.weight;
    for (const Tie tie : some) {
      const double own = share * tie.weight / total;
      kernels::add_scaled(table_.row(tie.node).data(), static_cast<float>(own), table_.columns(), sum);
      with_each(tie, own);
    }
  };
  std::ranges::fill(means, 0.0F);
  std::vector<Tie> firsts;
  std::vector<Tie> seconds;
  std::ranges::copy_if(ties, std::back_inserter(firsts), is_known);
  for (Tie& tie : firsts)
    tie.weight /= discounts_hubs ? std::sqrt(static_cast<float>(around_.count(tie.node))) : 1;
  add_mean(firsts, 1, means.data(), [&](Tie first, double share) {
    seconds.clear();
    around_.for_some(first.node, kMostSecondTies, [&](Tie second) {
      kernels::prefetch_row(table_.row(second.node).data(), table_.columns());
      seconds.push_back(second);
    });
    std::erase_if(seconds, std::not_fn(is_known));
    if (seconds.empty()) seconds.push_back(first);
    add_mean(seconds, share, &means[width_], [](Tie /*second*/, double /*share*/) {});
  });
  return firsts.size();
}

Placer::Rule Placer::fit_links(TypeIndex type, bool discounts_hubs) const {
  const std::vector<NodeIndex> sample = sample_of(table_, kLinkExamples, [&](NodeIndex node) {
    return around_.graph().type(node) == type && around_.count(node) > 0;
  });
  Matrix all(sample.size(), 2 * width_);
  parallel_for(sample.size(), [&](std::size_t row) {
    write_means(sample[row], ties_of(sample[row]), discounts_hubs, all.row(row));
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
  const auto links = static_cast<float>(write_means(node, ties, rule.discounts_hubs, means));
  if (links == 0) return by_text;
  std::vector<float> by_links(width_);
  rule.map.apply(means, by_links);
  const float share = by_text ? links / (links + 1) : 1;
  for (std::size_t at = 0; at < vector.size(); ++at) vector[at] += share * (by_links[at] - vector[at]);
  return true;
}

}  // namespace amble
