#include "predict/path_rules.h"

#include <algorithm>

#include "predict/path_walk.h"

namespace amble {
namespace {

enum RuleColumn : std::uint8_t {
  kAsked,
  kLength,
  kConfidence,
  kPrecision,
  kPath,
  kColumns = kPath + PathRule::kLongest
};

}  // namespace

Matrix PathRules::to_table() const {
  std::size_t count = 0;
  for (const std::vector<PathRule>& rules : of_channel_) count += rules.size();
  Matrix table(count, kColumns);
  count = 0;
  for (std::size_t channel = 0; channel < of_channel_.size(); ++channel) {
    for (const PathRule& rule : of_channel_[channel]) {
      const std::span<float> row = table.row(count++);
      row[kAsked] = static_cast<float>(channel);
      row[kLength] = static_cast<float>(rule.length);
      row[kConfidence] = rule.confidence;
      row[kPrecision] = rule.precision;
      std::ranges::copy(rule.path, &row[kPath]);
    }
  }
  return table;
}

PathRules PathRules::from_table(const Matrix& table, const LinkLists& links) {
  PathRules rules;
  const auto is_channel = [&](float value) {
    return value >= 0 && value < static_cast<float>(links.channel_count());
  };
  for (std::size_t index = 0; index < table.rows() && table.columns() == kColumns; ++index) {
    const std::span<const float> row = table.row(index);
    if (!is_channel(row[kAsked]) || !std::ranges::all_of(row.subspan(kPath), is_channel)) continue;
    PathRule rule = {
        .length = row[kLength] > 2 ? 3U : 2U, .confidence = row[kConfidence], .precision = row[kPrecision]};
    std::ranges::transform(row.subspan(kPath), rule.path.begin(),
                           [](float value) { return static_cast<Channel>(value); });
    rules.of_channel_.resize(links.channel_count());
    rules.of_channel_[static_cast<Channel>(row[kAsked])].push_back(rule);
  }
  return rules;
}

void PathRules::apply(const LinkLists& links, NodeIndex source, std::span<const Step> steps, Channel asked,
                      SparseSums& found) const {
  found.clear();
  // The fourth sum holds the number of the last rule that came by, so that each rule counts once.
  float number = 0;
  for (const PathRule& rule : of_channel_[asked]) {
    ++number;
    walk_rule(links, rule, source, steps, [&](NodeIndex node, float chance) {
      Sums& sums = found.reach(node);
      sums[0] = std::max(sums[0], rule.confidence);
      sums[1] += std::exchange(sums[3], number) != number ? rule.confidence : 0;
      sums[2] += chance * rule.precision;
    });
  }
}

}  // namespace amble
