#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "amble/eval.h"

namespace amble {

Spread spread_of(std::span<const double> values);

/// Counts right and wrong labels, node by node.
class LabelTally {
 public:
  explicit LabelTally(std::size_t labels) : hits_(labels), mentions_(labels) {}

  /// As many labels must be predicted as are true.
  void add(std::span<const std::uint32_t> truth, std::span<const std::uint32_t> predicted);

  double accuracy() const;
  double micro_f1() const;
  /// Over the labels that were true or predicted at least once.
  double macro_f1() const;

 private:
  std::vector<double> hits_;
  /// Times true plus times predicted.
  std::vector<double> mentions_;
  double nodes_ = 0;
  double exact_ = 0;
};

/// The mutual information of two equally long partitions over the mean of their entropies.
double normalized_mutual_information(std::span<const std::uint32_t> first,
                                     std::span<const std::uint32_t> second);

/// The first `links` of the scores belong to links and the rest to non-links; there is at least one of each.
/// Equal scores count as one threshold. The scorer's name is left empty.
LinkScores rank_links(std::span<const double> scores, std::size_t links);

}  // namespace amble
