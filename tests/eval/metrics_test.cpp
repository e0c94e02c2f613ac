#include "eval/metrics.h"

#include <gtest/gtest.h>

#include <cmath>

namespace amble {
namespace {

using Groups = std::vector<std::uint32_t>;

TEST(Metrics, SpreadIsTheSampleDeviation) {
  EXPECT_EQ(spread_of(std::vector{1.0, 3.0, 5.0}), (Spread{3, 2}));
  EXPECT_EQ(spread_of(std::vector{4.0}), (Spread{4, 0}));
}

TEST(Metrics, F1LeavesOutLabelsThatNeverOccur) {
  LabelTally tally(4);
  tally.add(Groups{0, 1}, Groups{1, 0});
  tally.add(Groups{0, 2}, Groups{0, 1});
  tally.add(Groups{2}, Groups{0});
  EXPECT_DOUBLE_EQ(tally.accuracy(), 1.0 / 3);
  EXPECT_DOUBLE_EQ(tally.micro_f1(), 3.0 / 5);
  EXPECT_DOUBLE_EQ(tally.macro_f1(), (4.0 / 5 + 2.0 / 3 + 0) / 3);
}

TEST(Metrics, MutualInformationIgnoresNames) {
  EXPECT_DOUBLE_EQ(normalized_mutual_information(Groups{0, 0, 1, 1}, Groups{7, 7, 2, 2}), 1);
  EXPECT_NEAR(normalized_mutual_information(Groups{0, 0, 1, 1}, Groups{0, 1, 0, 1}), 0, 1e-12);
  // One bit shared, of one and of two.
  EXPECT_NEAR(normalized_mutual_information(Groups{0, 0, 1, 1}, Groups{0, 1, 2, 3}), 2.0 / 3, 1e-12);
}

TEST(Metrics, RanksLinksWithTies) {
  const LinkScores scores = rank_links(std::vector{0.9, 0.5, 0.2, /* non-links */ 0.5, 0.3, 0.1}, 3);
  EXPECT_DOUBLE_EQ(scores.auc, (3 + 2.5 + 1) / 9);
  EXPECT_DOUBLE_EQ(scores.average_precision, (1 + 2.0 / 3 + 3.0 / 5) / 3);
  EXPECT_DOUBLE_EQ(scores.accuracy, 4.0 / 6);
  EXPECT_EQ(rank_links(std::vector(4, 1.0), 2), (LinkScores{"", 0.5, 0.5, 0.5}));
}

}  // namespace
}  // namespace amble
