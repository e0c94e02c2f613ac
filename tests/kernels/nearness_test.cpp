#include "kernels/nearness.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <tuple>
#include <vector>

#include "support/random_matrix.h"

namespace amble::kernels {
namespace {

class Nearness : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override { force_simd_target(GetParam()); }
  void TearDown() override { force_simd_target(simd_targets().front()); }
};

INSTANTIATE_TEST_SUITE_P(Targets, Nearness, testing::ValuesIn(simd_targets()));

std::vector<std::int16_t> shorts(std::size_t count, Random random) {
  std::vector<std::int16_t> values(count);
  for (std::int16_t& value : values) value = static_cast<std::int16_t>(16000 * (random.unit() - 0.5F));
  return values;
}

TEST_P(Nearness, FindsEveryProductThatReachesItsBar) {
  constexpr std::size_t kPairs = 5;
  using Found = std::tuple<std::uint32_t, std::uint32_t, std::int32_t>;
  const auto panel = shorts(2 * kPairs * kPanelWidth, Random(1));
  const auto rows = shorts(2 * kPairs * 8, Random(2));
  const std::vector<std::uint32_t> named = {7, 0, 1, 3, 4, 6};
  std::vector<Probe> probes(8);
  std::vector<Found> expected;
  for (const std::uint32_t row : named) {
    const std::int16_t* values = &rows[2 * kPairs * row];
    std::vector<std::int32_t> products(kPanelWidth);
    for (std::size_t at = 0; at < panel.size(); ++at) {
      products[at / 2 % kPanelWidth] += panel[at] * values[at / (2 * kPanelWidth) * 2 + at % 2];
    }
    probes[row] = {values, row == 3 ? std::ranges::max(products) + 1 : products[row]};
    for (std::uint32_t column = 0; column < kPanelWidth; ++column) {
      if (products[column] >= probes[row].bar) expected.emplace_back(row, column, products[column]);
    }
  }
  std::vector<Hit> hits(named.size() * kPanelWidth);
  hits.resize(find_hits(probes.data(), named, panel.data(), kPairs, hits.data()));
  std::vector<Found> found(hits.size());
  std::ranges::transform(hits, found.begin(),
                         [](Hit hit) { return Found(hit.probe, hit.column, hit.product); });
  std::ranges::sort(found);
  std::ranges::sort(expected);
  EXPECT_EQ(found, expected);
}

TEST_P(Nearness, TabulatesProducts) {
  const Matrix values = random_matrix(12, 37, 1);
  std::vector<const float*> rows(values.rows());
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = values.row(row).data();
  Matrix table(5, 8);
  dot_table(std::span(rows).first(5), std::span(rows).last(7), values.columns(), table.data(),
            table.columns());
  for (std::size_t fixed = 0; fixed < 5; ++fixed) {
    for (std::size_t row = 0; row < 7; ++row) {
      EXPECT_NEAR(table.row(fixed)[row],
                  std::inner_product(rows[fixed], rows[fixed] + 37, rows[5 + row], 0.0), 1e-5);
    }
  }
}

}  // namespace
}  // namespace amble::kernels
