// Every kernel, on every instruction set that this processor has, against plain loops in double precision.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "amble/array.h"
#include "kernels/dense.h"
#include "kernels/half.h"
#include "kernels/neural.h"
#include "kernels/sparse.h"
#include "kernels/steps.h"
#include "kernels/tiles.h"
#include "support/chi_square.h"
#include "support/random_matrix.h"

namespace amble::kernels {
namespace {

double plain_dot(std::span<const float> first, std::span<const float> second) {
  double sum = 0;
  for (std::size_t at = 0; at < first.size(); ++at) sum += double{first[at]} * second[at];
  return sum;
}

std::vector<float*> rows_of(Matrix& matrix) {
  std::vector<float*> rows(matrix.rows());
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = matrix.row(row).data();
  return rows;
}

template <class Expected>
void expect_cells(const Matrix& actual, double tolerance, const Expected& expected) {
  for (std::size_t row = 0; row < actual.rows(); ++row) {
    for (std::size_t column = 0; column < actual.columns(); ++column) {
      ASSERT_NEAR(actual.row(row)[column], expected(row, column), tolerance) << row << ", " << column;
    }
  }
}

class Kernels : public testing::TestWithParam<std::size_t> {
 protected:
  template <class Check>
  static void on_every_target(const Check& check) {
    for (const std::string& target : simd_targets()) {
      SCOPED_TRACE(target);
      force_simd_target(target);
      check();
      RecordProperty(target, "tested");
    }
    force_simd_target(simd_targets().front());
  }
  static Matrix random(std::size_t rows, std::uint64_t seed) { return random_matrix(rows, GetParam(), seed); }
  static std::size_t width() { return padded_width(GetParam()); }
};

INSTANTIATE_TEST_SUITE_P(Dimensions, Kernels, testing::Values(1, 17, 37, 100, 131));

class Fixed {
 public:
  Fixed(Rows rows, std::size_t width, Precision precision = Precision::kFull)
      : width_(width), words_(rows.size() * packed_words(width)), units_(rows.size() / kGroup) {
    fix_rows(rows, precision, view());
  }
  FixedRows view() { return {width_, words_.data(), units_}; }

 private:
  std::size_t width_;
  Array<std::uint32_t> words_;
  std::vector<Quad> units_;
};

TEST_P(Kernels, ScoresAreCloseForRowsOfAnyLength) {
  Matrix rows = random(12, 1);
  for (const auto& [row, factor] : {std::pair{0, 1e6F}, {1, 1e-3F}, {2, 0.0F}, {9, 1e3F}}) {
    for (float& value : rows.row(row)) value *= factor;
  }
  const auto square = [&](std::size_t row) { return plain_dot(rows.row(row), rows.row(row)); };
  on_every_target([&] {
    Cells scores = {};
    score_tiles(Fixed(rows_of(rows), width()).view(), std::array{Tile{2, 0}}, &scores,
                {rows_of(rows), width()});
    for (std::size_t cell = 0; cell < 16; ++cell) {
      EXPECT_NEAR(scores[cell / 4][cell % 4], plain_dot(rows.row(cell / 4), rows.row(8 + cell % 4)),
                  1e-4 * std::sqrt(square(cell / 4) * square(8 + cell % 4)));
    }
  });
}

enum class Side : std::uint8_t { kLeft, kRight };

// Two groups that meet the same four `other` rows, and whose gradients both go to `rows`.
Matrix stepped(Side side, const Cells& slopes, Matrix& other, const StepRule& rule, Matrix rows,
               RowStorage storage = {}) {
  storage.width = other.columns();
  const std::size_t words = packed_words(other.columns());
  std::vector<std::uint32_t> packed(12 * words);
  std::vector<float*> groups(8, other.data());
  std::ranges::copy(rows_of(other), std::back_inserter(groups));
  std::array both = {slopes, slopes};
  tile_gradients(
      Fixed(groups, other.columns()).view(),
      side == Side::kLeft ? std::array{Tile{0, 2}, Tile{1, 2}} : std::array{Tile{2, 0}, Tile{2, 1}},
      both.data(), packed.data());
  std::vector<const std::uint32_t*> gradients;
  for (const std::size_t slot : {0, 4, 1, 5, 2, 6, 3, 7}) gradients.push_back(&packed[slot * words]);
  std::vector<float> scratch(2 * kRowsAtOnce * words);
  const std::array starts = {0U, 2U, 4U, 6U, 8U};
  bounded_steps({rows_of(rows), starts.data(), gradients}, storage, rule, scratch.data());
  return rows;
}

Matrix widened(const Matrix& stored) {
  Matrix values(stored.rows(), 2 * stored.columns());
  widen(stored.data(), values.size(), values.data());
  return values;
}

Matrix narrowed(const Matrix& values) {
  Matrix stored(values.rows(), values.columns() / 2);
  narrow(values.data(), values.size(), stored.data());
  return stored;
}

TEST_P(Kernels, HalvesAreTheNearestWithinTheirRange) {
  Matrix values = random(3, 1);
  values.row(2)[0] = -1e9F;
  on_every_target([&] {
    // Half the gap between the halves in [0.5, 1).
    expect_cells(widened(narrowed(values)), 0x1p-12,
                 [&](std::size_t row, std::size_t at) { return std::max(values.row(row)[at], -65504.0F); });
  });
}

TEST_P(Kernels, StepsTooSmallForAHalfCountOnAverage) {
  Matrix other = random(4, 1);
  const Cells slopes = {{Quad{1, 0, 0, 0}, Quad{0, 1, 0, 0}, Quad{0, 0, 1, 0}, Quad{0, 0, 0, 1}}};
  constexpr std::uint64_t kSteps = 400;
  on_every_target([&] {
    Matrix rows = narrowed(random(4, 2));
    const Matrix start = widened(rows);
    for (std::uint64_t step = 0; step < kSteps; ++step) {
      rows = stepped(Side::kLeft, slopes, other, {1e-4F, 1e9F, 0}, std::move(rows),
                     {.precision = Precision::kHalf, .rounding_key = Random(step).bits()});
    }
    expect_cells(widened(rows), 0.03, [&](std::size_t row, std::size_t at) {
      return start.row(row)[at] + kSteps * 2e-4 * other.row(row)[at];
    });
  });
}

TEST_P(Kernels, GradientsAndSteps) {
  Matrix other = random(4, 1);
  const Matrix start = random(4, 2);
  const Matrix values = random_matrix(4, 4, 3);
  Cells slopes = {};
  for (std::size_t cell = 0; cell < 16; ++cell) slopes[cell / 4][cell % 4] = values.row(cell / 4)[cell % 4];
  on_every_target([&] {
    for (const Side side : {Side::kLeft, Side::kRight}) {
      const Matrix moved = stepped(side, slopes, other, {0.25F, 1e9F, 0.125F}, start.copy());
      expect_cells(moved, 0.02, [&](std::size_t row, std::size_t column) {
        double gradient = 0;
        for (std::size_t at = 0; at < 4; ++at) {
          gradient += (side == Side::kLeft ? slopes[at][row] : slopes[row][at]) * other.row(at)[column];
        }
        return start.row(row)[column] / 1.25 + 0.25 * 2 * gradient;
      });
    }
    const Matrix bounded = stepped(Side::kLeft, slopes, other, {1e6F, 0.5F, 0}, Matrix(4, width()));
    for (std::size_t row = 0; row < 4; ++row)
      EXPECT_NEAR(plain_dot(bounded.row(row), bounded.row(row)), 0.25, 1e-4);
    const Matrix crowded = stepped(Side::kLeft, slopes, other, {1e6F, 0.5F, 0, 1}, Matrix(4, width()));
    EXPECT_NEAR(plain_dot(crowded.row(0), crowded.row(0)), 0.0625, 1e-4);
  });
}

TEST_P(Kernels, RowProducts) {
  const Matrix matrix = random(width(), 3);
  const auto check = [&](std::size_t count) {
    Matrix inputs = random(count, 1);
    const Matrix others = random(count, 2);
    Matrix outputs = others.copy();
    multiply_rows(rows_of(inputs), matrix.data(), GetParam(), width(), rows_of(outputs).data(),
                  Write::kReplace);
    multiply_rows(rows_of(inputs), matrix.data(), GetParam(), width(), rows_of(outputs).data(), Write::kAdd);
    expect_cells(outputs, 1e-4, [&](std::size_t row, std::size_t column) {
      double sum = 0;
      for (std::size_t at = 0; at < GetParam(); ++at)
        sum += double{inputs.row(row)[at]} * matrix.row(at)[column];
      return 2 * sum;
    });
  };
  on_every_target([&] {
    for (const std::size_t count : {1, 2, 7, 11}) check(count);
  });
}

TEST_P(Kernels, PairsAndSoftmax) {
  const Matrix rows = random(3, 1);
  const double score = plain_dot(rows.row(0), rows.row(1));
  const double other = plain_dot(rows.row(0), rows.row(2));
  on_every_target([&] {
    Matrix descents(3, width());
    const auto end = [&](std::size_t row) { return PairEnd{rows.row(row).data(), descents.row(row).data()}; };
    const std::array pairs = {RowPair{end(0), end(1)}, RowPair{{rows.row(2).data(), nullptr}, end(0)}};
    std::array scores = {1.0F, 0.0F};
    score_pairs(pairs, width(), scores.data());
    descend_pairs(pairs, scores.data(), width());
    expect_cells(descents, 1e-4, [&](std::size_t row, std::size_t at) {
      return std::array{(score + 1) * rows.row(1)[at] + other * rows.row(2)[at],
                        (score + 1) * rows.row(0)[at], 0.0}[row];
    });
    std::array<float, kLineFloats> odds = {};
    softmax_odds(rows.data(), rows.data(), width(), std::array{2U, 1U}, odds.data());
    EXPECT_NEAR(std::log(odds[1] / odds[0]), score - other, 1e-4);
  });
}

TEST_P(Kernels, NoisyRows) {
  Matrix rows = random(3, 1);
  const std::array noisy = {NoisyRow{1, 2, 0}};
  const std::array shares = {-std::sqrt(0.5), 1.0, std::sqrt(0.5)};
  on_every_target([&] {
    Matrix output(1, width());
    activate_noisy_rows(noisy, rows_of(rows).data(), width(), output.data());
    expect_cells(output, 1e-5, [&](std::size_t /*row*/, std::size_t at) {
      const double sum = rows.row(1)[at] + shares[2] * (rows.row(2)[at] - rows.row(0)[at]);
      return std::max(sum, 0.2 * sum);
    });
    Matrix pulls = rows.copy();
    noisy_rows_backward(noisy, output.data(), width(), pulls.data());
    expect_cells(pulls, 1e-5, [&](std::size_t row, std::size_t at) {
      return rows.row(row)[at] + shares[row] * output.data()[at];
    });
  });
}

TEST_P(Kernels, OuterProductsAndTranspose) {
  Matrix lefts = random(53, 1);
  Matrix rights = random(53, 2);
  on_every_target([&] {
    Matrix sum(width(), width());
    add_outer_products(rows_of(lefts), rows_of(rights).data(), 0, width(), width(), sum.data());
    Matrix turned(width(), width());
    transpose(sum.data(), width(), width(), turned.data());
    expect_cells(turned, 1e-4, [&](std::size_t row, std::size_t column) {
      double cell = 0;
      for (std::size_t pair = 0; pair < 53; ++pair)
        cell += double{lefts.row(pair)[column]} * rights.row(pair)[row];
      return cell;
    });
  });
}

TEST_P(Kernels, GramMatrix) {
  Matrix rows = random(5, 1);
  on_every_target([&] {
    Matrix gram(width(), width());
    add_gram(rows_of(rows), width(), gram.data());
    expect_cells(gram, 1e-5, [&](std::size_t row, std::size_t column) {
      double cell = 0;
      for (std::size_t at = 0; at < 5; ++at) cell += double{rows.row(at)[row]} * rows.row(at)[column];
      return column / kLineFloats < row / kLineFloats ? 0 : cell;
    });
  });
}

TEST_P(Kernels, Bfloat16RowsAndSparseProducts) {
  // Wider than any target takes in one pass.
  const Matrix exact = random_matrix(3, 3 * GetParam(), 1);
  const std::array<std::uint64_t, 4> offsets = {0, 2, 2, 3};
  const std::array columns = {2U, 0U, 1U};
  const std::array values = {0.5F, -2.0F, 3.0F};
  on_every_target([&] {
    std::vector<Bfloat16> rounded(exact.size());
    const Strip strip = {exact.rows(), exact.columns(), exact.columns(), exact.columns()};
    to_bfloat16(exact.data(), strip, rounded.data());
    Matrix dense = exact.copy();
    from_bfloat16(rounded.data(), strip, dense.data());
    expect_cells(dense, 0x1p-9, [&](std::size_t row, std::size_t at) { return exact.row(row)[at]; });
    Matrix result = exact.copy();
    multiply_sparse({offsets, columns.data(), values.data()}, rounded.data(), dense.columns(), result.data());
    const auto product = [&](std::size_t row, std::size_t at) {
      return std::array{0.5 * dense.row(2)[at] - 2 * dense.row(0)[at], 0.0, 3.0 * dense.row(1)[at]}[row];
    };
    expect_cells(result, 1e-5, product);
    std::vector<Bfloat16> sum = rounded;
    const std::vector<Blend::Factors> factors(exact.rows(), {2, -1});
    const Blend blend = {factors.data(), rounded.data(), 0.25F, sum.data(), sum.data()};
    multiply_sparse({offsets, columns.data(), values.data()}, rounded.data(), dense.columns(), nullptr,
                    &blend);
    Matrix widened = exact.copy();
    from_bfloat16(sum.data(), strip, widened.data());
    expect_cells(widened, 0x1p-5, [&](std::size_t row, std::size_t at) {
      return 2 * product(row, at) - 0.75 * dense.row(row)[at];
    });
    const std::array squares = {4.0F, 1.0F, 9.0F};
    const std::array scales = {0.5F, 7.0F, 2.0F};
    multiply_sparse({offsets, columns.data(), squares.data(), true, scales.data()}, rounded.data(),
                    dense.columns(), result.data());
    multiply_sparse({offsets, columns.data(), nullptr, false, nullptr, Write::kAdd}, rounded.data(),
                    dense.columns(), result.data());
    expect_cells(result, 1e-5, [&](std::size_t row, std::size_t at) {
      return std::array{2.0 * dense.row(2)[at] + 1.5 * dense.row(0)[at], 0.0, 7.0 * dense.row(1)[at]}[row];
    });
    Matrix halves(3, dense.columns() / 2);
    narrow(dense.data(), dense.size(), halves.data());
    for (const Precision precision : {Precision::kFull, Precision::kHalf}) {
      const float* stored = (precision == Precision::kFull ? dense : halves).data();
      multiply_sparse({offsets, columns.data(), values.data()}, stored, precision, dense.columns(),
                      result.data());
      expect_cells(result, 1e-5, product);
    }
  });
}

TEST_P(Kernels, SumsAndCentring) {
  const Matrix given = random(2, 1);
  on_every_target([&] {
    std::vector<float> row(given.data(), given.data() + GetParam());
    std::vector<double> sums(row.size(), 3);
    const float square = add_to_sums(row, sums.data());
    EXPECT_NEAR(square, std::inner_product(row.begin(), row.end(), row.begin(), 0.0), 1e-4 * square);
    centre_and_scale(row, given.row(1).data(), 2);
    for (std::size_t at = 0; at < row.size(); ++at) {
      EXPECT_EQ(sums[at], 3 + double{given.row(0)[at]});
      EXPECT_FLOAT_EQ(row[at], 2 * (given.row(0)[at] - given.row(1)[at]));
    }
  });
}

TEST_P(Kernels, LogOnePlus) {
  const auto input = [](std::size_t at) {
    return static_cast<float>(std::pow(1.5, static_cast<double>(at) - 60));
  };
  on_every_target([&] {
    std::vector<float> values(GetParam());
    for (std::size_t at = 0; at < values.size(); ++at) values[at] = input(at);
    log_one_plus(values);
    for (std::size_t at = 0; at < values.size(); ++at)
      EXPECT_NEAR(values[at] / std::log1p(input(at)), 1, 1e-5);
  });
}

TEST_P(Kernels, AdamAndLeakyRelu) {
  const Matrix descent = random(1, 1);
  const Matrix start = random(1, 2);
  on_every_target([&] {
    Matrix values = start.copy();
    Matrix means = descent.copy();
    Matrix squares(1, width());
    std::ranges::fill(squares.values(), 4.0F);
    adam_step(descent.data(), width(), {0.5F, 0.25F}, values.data(), means.data(), squares.data());
    expect_cells(values, 1e-5, [&](std::size_t /*row*/, std::size_t at) {
      const double pull = descent.data()[at] - 0.25 * start.data()[at];
      return start.data()[at] +
             0.5 * (0.9 * descent.data()[at] + 0.1 * pull) / std::sqrt(3.996 + 0.001 * pull * pull);
    });
    values = start.copy();
    leaky_relu(values.values());
    Matrix pulls = descent.copy();
    leaky_relu_backward(values.data(), pulls.values());
    const auto slope = [&](std::size_t at) { return start.data()[at] > 0 ? 1.0 : 0.2; };
    expect_cells(values, 1e-6,
                 [&](std::size_t /*row*/, std::size_t at) { return slope(at) * start.data()[at]; });
    expect_cells(pulls, 1e-6,
                 [&](std::size_t /*row*/, std::size_t at) { return slope(at) * descent.data()[at]; });
  });
}

TEST_F(Kernels, LogisticLossAndSlopes) {
  const std::array<float, 16> scores = {-25, -9, -3, -1, -0.1F, 0, 0.2F, 1, 2, 5, 11, 28, 0.5F, -0.5F, 7, -7};
  const std::array<TileWeights, 1> weights = {
      TileWeights{{{Quad{1, 0, 2, 1}, Quad{1, 1, 0, 3}, Quad{1, 1, 1, 1}, Quad{}}},
                  {{Quad{0, 1, 1, 2}, Quad{}, Quad{1, 2, 3, 4}, Quad{1, 0, 1, 1}}}}};
  on_every_target([&] {
    Cells cells = {};
    for (std::size_t cell = 0; cell < 16; ++cell) cells[cell / 4][cell % 4] = scores[cell] + 2;
    const double loss = logistic_loss(weights, &cells, 2);
    logistic_slopes(weights, &cells, 2);
    double expected = 0;
    for (std::size_t cell = 0; cell < 16; ++cell) {
      const double positive = weights[0].positive[cell / 4][cell % 4];
      const double negative = weights[0].negative[cell / 4][cell % 4];
      const double score = scores[cell];
      expected += positive * std::log1p(std::exp(-score)) + negative * std::log1p(std::exp(score));
      EXPECT_NEAR(cells[cell / 4][cell % 4], positive - (positive + negative) / (1 + std::exp(-score)), 1e-4);
    }
    EXPECT_NEAR(loss, expected, 1e-3);
  });
}

// Each draw is the pair of bins of two values a vector apart, which come from the same two uniform numbers.
TEST_F(Kernels, GaussianNoiseIsNormalAndIndependent) {
  const auto bin = [](double value) { return static_cast<int>(std::floor(std::clamp(value, -2.5, 2.5))); };
  const auto below = [](int edge) {
    return std::abs(edge) == 3 ? (edge > 0 ? 1 : 0) : std::erfc(-edge / std::sqrt(2)) / 2;
  };
  std::map<std::pair<int, int>, double> odds;
  for (int first = -3; first < 3; ++first) {
    for (int second = -3; second < 3; ++second) {
      odds[{first, second}] = (below(first + 1) - below(first)) * (below(second + 1) - below(second));
    }
  }
  on_every_target([&] {
    Random random(1);
    std::vector<float> values(48);
    EXPECT_TRUE(follows(odds, [&] {
      fill_gaussian(random.bits(), values);
      const std::size_t at = random.below(32);
      return std::pair(bin(values[at]), bin(values[at + (std::size_t{1} << random.below(5))]));
    }));
  });
}

}  // namespace
}  // namespace amble::kernels
