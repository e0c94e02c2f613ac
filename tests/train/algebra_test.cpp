#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "base/threads.h"
#include "linalg/standardiser.h"
#include "linalg/svd.h"
#include "spectral/graph_matrices.h"
#include "spectral/low_pass.h"
#include "spectral/smoothing.h"
#include "support/networks.h"
#include "support/random_matrix.h"

namespace amble {
namespace {

using testing::FloatNear;
using testing::Pointwise;

std::vector<float> column_of(const Matrix& matrix, std::size_t column) {
  std::vector<float> values(matrix.rows());
  for (std::size_t row = 0; row < values.size(); ++row) values[row] = matrix.row(row)[column];
  return values;
}

Matrix dense_of(const SparseMatrix& sparse) {
  Matrix dense(sparse.row_count(), sparse.column_count());
  for (std::size_t row = 0; row < dense.rows(); ++row) {
    for (std::size_t at = 0; at < sparse.size(row); ++at)
      dense.row(row)[sparse.columns(row)[at]] += sparse.values(row)[at];
  }
  return dense;
}

// With one entry in each row and column, the entries are the singular values.
TEST(PrincipalComponents, OfAnOperatorAreItsLeadingSingularVectors) {
  SparseMatrix matrix(300, 300, [](std::size_t /*row*/) { return 1; });
  for (std::uint32_t row = 0; row < 300; ++row) {
    matrix.columns(row)[0] = 7 * row % 300;
    matrix.values(row)[0] = static_cast<float>(10 * std::pow(0.8, row));
  }
  const SparseMatrix transposed = matrix.transposed();
  const auto times = [&](const Bfloat16Matrix& basis, Bfloat16Matrix& image) {
    matrix.multiply(basis, {}, image);
  };
  const auto back = [&](Bfloat16Matrix& image, Bfloat16Matrix& basis) {
    transposed.multiply(image, {}, basis);
  };
  const Matrix components =
      principal_components(leading_image({300, 300, times, back}, 5, Random(1), {}), 5, 1, {});
  for (std::size_t row = 0; row < 300; ++row) {
    for (std::size_t column = 0; column < 5; ++column) {
      ASSERT_NEAR(std::abs(components.row(row)[column]), row == column ? 10 * std::pow(0.8, row) : 0, 0.04);
    }
  }
}

TEST(PrincipalComponents, OfAllColumnsKeepEveryDotProduct) {
  const Matrix left = random_matrix(3000, 5, 1);
  const Matrix right = random_matrix(3000, 3, 2);
  const Matrix joined = joint_components(left.copy(), right.copy(), 10, {});
  const auto dot = [](const Matrix& matrix, std::size_t row) {
    return std::inner_product(matrix.row(0).begin(), matrix.row(0).end(), matrix.row(row).begin(), 0.0);
  };
  for (const std::size_t row : {0, 1, 2999})
    EXPECT_NEAR(dot(joined, row), dot(left, row) + dot(right, row), 1e-4);
  EXPECT_TRUE(is_zero(column_of(joined, 8)));
}

TEST(NormalisedAdjacency, IsSymmetricForADirectedGraph) {
  // With weights of 0.5 and 1.5 and the loops, the degrees are 1.5, 3 and 2.5.
  const Matrix matrix = dense_of(normalised_adjacency(graph_of({{"a", "b", 1}, {"b", "c", 3}}, true)));
  EXPECT_THAT(column_of(matrix, 1),
              Pointwise(FloatNear(1e-6F), {0.5 / std::sqrt(4.5), 1 / 3.0, 1.5 / std::sqrt(7.5)}));
}

TEST(LogTransitions, WeighEachLinkAgainstItsTargetsNoiseBothWays) {
  const BothWays links = log_transitions(graph_of({{"a", "b", 1}, {"b", "c", 3}}));
  // The chances of arriving add up to 0.25, 2 and 0.75.
  const auto cell = [](double chance, double arrivals) {
    return std::log1p(chance * (std::pow(0.25, 0.75) + std::pow(2, 0.75) + std::pow(0.75, 0.75)) /
                      std::pow(arrivals, 0.75));
  };
  EXPECT_THAT(column_of(dense_of(links.forward), 1),
              Pointwise(FloatNear(1e-5F), {cell(1, 2), 0.0, cell(1, 2)}));
  EXPECT_THAT(column_of(dense_of(links.backward), 1),
              Pointwise(FloatNear(1e-5F), {cell(0.25, 0.25), 0.0, cell(0.75, 0.75)}));
}

TEST(WeightedWords, HaveUnitRowsAndTheSameTransposeOnAnyThreads) {
  const auto graph = planted({.text = true});
  for (const std::int64_t threads : {1, 3}) {
    with_threads({.threads = threads}, [&] {
      const BothWays words = weighted_words(*graph);
      const Matrix forward = dense_of(words.forward);
      const Matrix backward = dense_of(words.backward);
      for (std::size_t node = 0; node < forward.rows(); ++node) {
        const std::span<const float> row = forward.row(node);
        ASSERT_NEAR(std::inner_product(row.begin(), row.end(), row.begin(), 0.0), 1, 1e-5);
        ASSERT_THAT(column_of(backward, node), Pointwise(FloatNear(1e-6F), row));
      }
    });
  }
}

// With its loops, a pair has the eigenvalue 1 for what its rows share, and 0 for their difference.
TEST(LowPass, ScalesEachEigenvectorByChebyshevsPolynomial) {
  Matrix rows(2, 16);
  rows.row(0)[0] = rows.row(1)[0] = 3;
  rows.row(0)[1] = 4;
  rows.row(1)[1] = -4;
  Bfloat16Matrix matrix(2, 16);
  matrix.assign(rows);
  LowPass{0.175F, 3}.apply(normalised_adjacency(graph_of({{"a", "b"}})), matrix, {});
  matrix.read(0, rows.values());
  const auto gain = [](double eigenvalue) {
    const double at = 2 * (eigenvalue + 1) / 1.175 - 1;
    return std::sqrt(2) * (4 * at * at * at - 3 * at);
  };
  EXPECT_NEAR(rows.row(1)[0] / (0.6 * gain(1)), 1, 0.02);
  EXPECT_NEAR(rows.row(1)[1] / (-0.8 * gain(0)), 1, 0.02);
}

TEST(Bfloat16Matrix, DoesNotCentreRowsThatDifferOnlyByRounding) {
  Bfloat16Matrix matrix(50, 16);
  matrix.change_rows(
      [](std::size_t index, std::span<float> row) { row[0] = index % 2 == 0 ? 2.0F : 2.016F; });
  matrix.standardise();
  Matrix rows(50, 16);
  matrix.read(0, rows.values());
  EXPECT_THAT(column_of(rows, 0), testing::Each(FloatNear(1, 0.01F)));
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
