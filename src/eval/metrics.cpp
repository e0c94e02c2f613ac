#include "eval/metrics.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace amble {
namespace {

double sum_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

template <class Group>
double entropy(std::vector<Group> groups) {
  std::ranges::sort(groups);
  double sum = 0;
  for (auto first = groups.begin(); first != groups.end();) {
    const auto last = std::upper_bound(first, groups.end(), *first);
    const double share = static_cast<double>(last - first) / static_cast<double>(groups.size());
    sum -= share * std::log(share);
    first = last;
  }
  return sum;
}

}  // namespace

Spread spread_of(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = sum_of(values) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, count > 1 ? std::sqrt(squares / (count - 1)) : 0};
}

void LabelTally::add(std::span<const std::uint32_t> truth, std::span<const std::uint32_t> predicted) {
  std::size_t right = 0;
  for (const std::uint32_t label : truth) ++mentions_[label];
  for (const std::uint32_t label : predicted) {
    ++mentions_[label];
    if (std::ranges::find(truth, label) == truth.end()) continue;
    ++hits_[label];
    ++right;
  }
  ++nodes_;
  if (right == truth.size()) ++exact_;
}

double LabelTally::accuracy() const {
  return exact_ / nodes_;
}

double LabelTally::micro_f1() const {
  return 2 * sum_of(hits_) / sum_of(mentions_);
}

double LabelTally::macro_f1() const {
  std::vector<double> scores;
  for (std::size_t label = 0; label < hits_.size(); ++label) {
    if (mentions_[label] > 0) scores.push_back(2 * hits_[label] / mentions_[label]);
  }
  return spread_of(scores).mean;
}

double normalized_mutual_information(std::span<const std::uint32_t> first,
                                     std::span<const std::uint32_t> second) {
  std::vector<std::uint64_t> joint(first.size());
  std::ranges::transform(first, second, joint.begin(),
                         [](std::uint64_t one, std::uint64_t other) { return one << 32U | other; });
  const double apart =
      entropy(std::vector(first.begin(), first.end())) + entropy(std::vector(second.begin(), second.end()));
  return apart == 0 ? 1 : std::clamp(2 * (apart - entropy(std::move(joint))) / apart, 0.0, 1.0);
}

LinkScores rank_links(std::span<const double> scores, std::size_t links) {
  std::vector<std::pair<double, bool>> ranked(scores.size());
  for (std::size_t index = 0; index < scores.size(); ++index) ranked[index] = {scores[index], index < links};
  std::ranges::sort(ranked, std::greater());
  const double median = ranked[(ranked.size() - 1) / 2].first;
  const auto positives = static_cast<double>(links);
  const auto negatives = static_cast<double>(scores.size() - links);

  LinkScores result;
  double found = 0;
  double mistaken = 0;
  for (std::size_t index = 0; index < ranked.size();) {
    const double threshold = ranked[index].first;
    double hits = 0;
    double misses = 0;
    do {
      ++(ranked[index++].second ? hits : misses);
    } while (index < ranked.size() && ranked[index].first == threshold);
    result.auc += misses * (found + hits / 2);
    found += hits;
    mistaken += misses;
    result.average_precision += hits * found / (found + mistaken);
    if (threshold == median) result.accuracy = (found + negatives - mistaken) / (positives + negatives);
  }
  result.auc /= positives * negatives;
  result.average_precision /= positives;
  return result;
}

}  // namespace amble
