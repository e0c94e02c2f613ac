#include "eval/linear.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "base/random.h"

namespace amble {
namespace {

constexpr std::size_t kRows = 203;
constexpr std::size_t kDimensions = 7;
constexpr std::size_t kPlanes = 19;

const Examples& examples() {
  static const Examples kExamples(kRows, kDimensions, [](std::size_t row, std::span<float> values) {
    Random random(row);
    for (float& value : values) value = random.unit() - 0.3F;
  });
  return kExamples;
}

/// Noisy, ever rarer, and with some rows unseen. The last plane has no positive row.
int sign_of(std::uint32_t row, std::size_t plane) {
  if ((row + plane) % 5 == 0) return 0;
  const float score = examples().row(row)[plane % kDimensions] + 0.2F * Random(row * kPlanes + plane).unit();
  return plane + 1 < kPlanes && score > 0.04F * static_cast<float>(plane) ? 1 : -1;
}

/// In plain doubles. The last weight is the bias.
double objective(LinearLoss loss, std::size_t plane, const std::vector<double>& weights) {
  double sum = std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0) / 2;
  for (std::uint32_t row = 0; row < kRows; ++row) {
    if (sign_of(row, plane) == 0) continue;
    const double margin = sign_of(row, plane) * std::inner_product(weights.begin(), weights.end() - 1,
                                                                   examples().row(row), weights.back());
    sum += loss == LinearLoss::kLogistic ? 10 * std::log1p(std::exp(-margin))
                                         : std::pow(std::max(0.0, 1 - margin), 2);
  }
  return sum;
}

double gradient_length(LinearLoss loss, std::size_t plane, std::vector<double> weights) {
  constexpr double kStep = 1e-6;
  const double here = objective(loss, plane, weights);
  double squares = 0;
  for (double& weight : weights) {
    weight += kStep;
    squares += std::pow((objective(loss, plane, weights) - here) / kStep, 2);
    weight -= kStep;
  }
  return std::sqrt(squares);
}

TEST(Linear, ReachesTheMinimumOfEachObjective) {
  std::vector<std::uint32_t> rows(kRows);
  std::iota(rows.begin(), rows.end(), 0);
  for (const LinearLoss loss : {LinearLoss::kSquaredHinge, LinearLoss::kLogistic}) {
    Hyperplanes planes(kPlanes, kDimensions);
    for (const std::size_t first : {std::size_t{0}, Examples::kPlanesAtOnce}) {
      examples().fit(loss, rows, sign_of, first, planes, {});
    }
    for (std::size_t plane = 0; plane + 1 < kPlanes; ++plane) {
      std::vector<double> weights(planes.weights.row(plane).begin(), planes.weights.row(plane).end());
      weights.push_back(planes.biases[plane]);
      EXPECT_LT(gradient_length(loss, plane, weights),
                1e-3 * gradient_length(loss, plane, std::vector<double>(weights.size())))
          << plane;
    }
    EXPECT_EQ(planes.biases.back(), -INFINITY);
  }
}

}  // namespace
}  // namespace amble
