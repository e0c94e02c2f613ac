#include <gmock/gmock.h>

#include <cmath>

#include "base/threads.h"
#include "linalg/pca.h"
#include "linalg/sparse_matrix.h"
#include "linalg/standardiser.h"
#include "spectral/tall.h"
#include "support/random_matrix.h"

namespace amble {
namespace {

using testing::Each;
using testing::FloatNear;

Matrix rotated(const TallMatrix& tall, const Matrix& factor) {
  Matrix result(tall.rows(), factor.columns());
  rotate(TallView::of(tall), factor, FactorShape::kFull, {}, [&](std::size_t first, std::span<float> rows) {
    std::ranges::copy(rows, result.row(first).data());
  });
  return result;
}

// With one entry in each row and column, the entries are the singular values.
TEST(PrincipalAxes, GiveTheSingularValuesToAPower) {
  Matrix matrix(16, 16);
  for (std::size_t row = 0; row < 16; ++row) matrix.row(row)[7 * row % 16] = std::pow(0.75F, row);
  const TallMatrix tall = tall_of(matrix);
  for (const double power : {0.0, 0.5, 1.0}) {
    const Matrix components = rotated(tall, principal_axes(TallView::of(tall), 5, power, {}));
    for (std::size_t row = 0; row < 16; ++row) {
      for (std::size_t column = 0; column < 16; ++column) {
        const double expected =
            row == column && row < 5 ? std::pow(0.75, power * static_cast<double>(row)) : 0;
        ASSERT_NEAR(std::abs(components.row(row)[column]), expected, 0.005);
      }
    }
  }
}

TEST(PrincipalAxes, DoNotWhitenRoundingError) {
  const Matrix sizes = random_matrix(500, 1, 1);
  const Matrix direction = random_matrix(1, 16, 2);
  Matrix rank_one(500, 16);
  for (std::size_t at = 0; at < rank_one.size(); ++at)
    rank_one.data()[at] = sizes.row(at / 16)[0] * direction.row(0)[at % 16];
  const TallMatrix tall = tall_of(rank_one);
  const Matrix axes = principal_axes(TallView::of(tall), 16, 0, {});
  EXPECT_FALSE(is_zero(column_of(axes, 0)));
  EXPECT_TRUE(is_zero(column_of(axes, 1)));
}

TEST(Orthonormalise, GivesTheIdentityAsGramMatrix) {
  Matrix mixed = random_matrix(3000, 32, 1);
  for (std::size_t row = 0; row < mixed.rows(); ++row) mixed.row(row)[5] += 3 * mixed.row(row)[2];
  TallMatrix tall = tall_of(mixed);
  orthonormalise(tall, {});
  const Matrix gram = gram_matrix(TallView::of(tall), {});
  for (std::size_t row = 0; row < 32; ++row) {
    for (std::size_t column = row; column < 32; ++column)
      ASSERT_NEAR(gram.row(row)[column], row == column ? 1 : 0, 0.005);
  }
}

TEST(Procrustes, FindsTheRotationBetweenTwoMatrices) {
  const Matrix from = random_matrix(200, 13, 1);
  Matrix pair(200, 32);
  for (std::size_t row = 0; row < 200; ++row) {
    for (std::size_t column = 0; column < 13; ++column) {
      pair.row(row)[column] = from.row(row)[column];
      pair.row(row)[16 + (column + 1) % 13] = -5 * from.row(row)[column];
    }
  }
  const TallMatrix tall = tall_of(pair);
  const Matrix rotation = procrustes_rotation(TallView::of(tall), 13, {});
  for (std::size_t row = 0; row < 16; ++row) {
    for (std::size_t column = 0; column < 16; ++column)
      ASSERT_NEAR(rotation.row(row)[column], row < 13 && column == (row + 1) % 13 ? -1 : 0, 0.005);
  }
}

TEST(SparseMatrix, HasTheSameTransposeOnAnyThreads) {
  SparseMatrix matrix(3000, 7, [](std::size_t row) { return row % 3; });
  std::vector<std::vector<std::uint32_t>> rows_in(7);
  for (std::uint32_t row = 0; row < 3000; ++row) {
    for (std::uint32_t at = 0; at < matrix.size(row); ++at) {
      rows_in[matrix.columns(row)[at] = (row + 3 * at) % 7].push_back(row);
      matrix.values(row)[at] = static_cast<float>(row);
    }
  }
  for (const std::int64_t threads : {1, 3}) {
    with_threads({.threads = threads}, [&] {
      const SparseMatrix transposed = SparseMatrix::transpose_of(matrix.view(), 7);
      for (std::size_t column = 0; column < 7; ++column) {
        EXPECT_TRUE(std::ranges::equal(transposed.columns(column), rows_in[column]));
        EXPECT_TRUE(std::ranges::equal(transposed.values(column), rows_in[column]));
      }
    });
  }
}

TEST(Standardise, TakesEachGroupAloneAndLeavesZeros) {
  Matrix rows(8, 16);
  const std::array firsts = {1.0F, 2.0F, 3.0F, 0.0F, 10.0F, 30.0F, 20.0F, 7.0F};
  for (std::size_t row = 0; row < 8; ++row) rows.row(row)[0] = firsts[row];
  const std::array<std::uint16_t, 8> groups = {0, 0, 0, 0, 1, 1, 1, RowGroups::kNone};
  TallMatrix tall = tall_of(rows);
  standardise(tall, {groups});
  const double step = std::sqrt(1.5);
  EXPECT_THAT(column_of(floats_of(tall), 0),
              testing::Pointwise(FloatNear(0.005F), {-step, 0.0, step, 0.0, -step, step, 0.0, 7.0}));
}

TEST(Standardise, DoesNotCentreRowsThatDifferOnlyByRounding) {
  TallMatrix tall(50, 16);
  tall.edit_rows([](std::size_t index, std::span<float> row) { row[0] = index % 2 == 0 ? 2.0F : 2.016F; });
  standardise(tall);
  EXPECT_THAT(column_of(floats_of(tall), 0), Each(FloatNear(1, 0.01F)));
}

}  // namespace
}  // namespace amble
