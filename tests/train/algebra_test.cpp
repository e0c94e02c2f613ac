#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "algebra/graph_matrices.h"
#include "algebra/principal_axes.h"
#include "algebra/standardiser.h"
#include "support/networks.h"
#include "support/random_matrix.h"
#include "train/smoothing.h"

namespace amble {
namespace {

using testing::FloatNear;
using testing::Pointwise;

std::vector<float> column_of(const Matrix& matrix, std::size_t column) {
  std::vector<float> values(matrix.rows());
  for (std::size_t row = 0; row < values.size(); ++row) values[row] = matrix.row(row)[column];
  return values;
}

// With one entry in each row and column, the entries are the singular values.
TEST(PrincipalComponents, OfAnOperatorAreItsLeadingSingularVectors) {
  SparseMatrix matrix = {300};
  for (std::uint32_t row = 0; row < 300; ++row) {
    matrix.add(7 * row % 300, 10 * std::pow(0.8, row));
    matrix.end_row();
  }
  const SparseMatrix transposed = matrix.transposed();
  const Matrix components =
      principal_components({300, [&](const Matrix& basis) { return matrix.times(basis, {}); },
                            [&](const Matrix& image) { return transposed.times(image, {}); }},
                           5, 1, Random(1), {});
  for (std::size_t row = 0; row < 300; ++row) {
    for (std::size_t column = 0; column < 5; ++column) {
      ASSERT_NEAR(std::abs(components.row(row)[column]), row == column ? 10 * std::pow(0.8, row) : 0, 0.01);
    }
  }
}

TEST(PrincipalComponents, OfAllColumnsKeepEveryDotProduct) {
  const Matrix left = random_matrix(3000, 5, 1);
  const Matrix right = random_matrix(3000, 3, 2);
  const Matrix joined = principal_components({&left, &right}, 10, 1, {});
  const auto dot = [](const Matrix& matrix, std::size_t row) {
    return std::inner_product(matrix.row(0).begin(), matrix.row(0).end(), matrix.row(row).begin(), 0.0);
  };
  for (const std::size_t row : {0, 1, 2999})
    EXPECT_NEAR(dot(joined, row), dot(left, row) + dot(right, row), 1e-4);
  EXPECT_TRUE(is_zero(column_of(joined, 8)));
}

TEST(NormalisedAdjacency, IsSymmetricForADirectedGraph) {
  Matrix unit(3, 16);
  unit.row(1)[0] = 1;
  // With weights of 0.5 and 1.5 and the loops, the degrees are 1.5, 3 and 2.5.
  const Matrix product = normalised_adjacency(graph_of({{"a", "b", 1}, {"b", "c", 3}}, true)).times(unit, {});
  EXPECT_THAT(column_of(product, 0),
              Pointwise(FloatNear(1e-6F), {0.5 / std::sqrt(4.5), 1 / 3.0, 1.5 / std::sqrt(7.5)}));
}

TEST(Smoothing, AddsTheStandardisedMeanOfTheNeighbours) {
  const Graph graph = graph_of({{"a", "b", 1}, {"b", "c", 3}, {"c", "d", 0}});
  Matrix table(4, 16);
  table.row(0)[0] = 1;
  table.row(1)[0] = 2;
  table.row(2)[0] = 3;
  // The neighbours' means are 2, 2.5 and 2.
  const double own = std::sqrt(1.5);
  const double around = std::sqrt(0.5);
  RowGatherer gatherer(nullptr);
  const std::array held = {HeldTable{table, {1}}};
  const RowSource result = smoothed(graph, graph.weights, held, 1, gatherer, {});
  EXPECT_THAT(result.read(0, 4), Pointwise(FloatNear(1e-4F), {-own - around, 2 * around, own - around, 0.0}));
}

TEST(NodeKinds, FollowFromRelationsThatKeepClassesApart) {
  EXPECT_THAT(
      node_kinds(graph_of({{"ann", "pen", 1, "buys"}, {"bo", "ink", 1, "buys"}, {"ink", "blue", 1, "is"}})),
      testing::ElementsAre(0, 1, 0, 1, 2));
  EXPECT_THAT(node_kinds(graph_of({{"ann", "bo", 1, "likes"}, {"bo", "cy", 1, "likes"}})),
              testing::IsEmpty());
}

}  // namespace
}  // namespace amble
