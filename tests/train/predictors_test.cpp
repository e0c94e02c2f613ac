// The tile objectives: each against its formula, and its gradients against finite differences.

#include <gmock/gmock.h>

#include <functional>
#include <numeric>

#include "sampling/huffman_tree.h"
#include "support/chi_square.h"
#include "support/random_matrix.h"
#include "train/finite_differences.h"
#include "train/tiles/predictor.h"

namespace amble {
namespace {

constexpr std::size_t kDimensions = 5;
constexpr std::size_t kWidth = 16;
constexpr std::size_t kRows = 40;

double cost_of(std::span<const float> input, std::span<const float> output, bool positive) {
  const double score = std::inner_product(input.begin(), input.end(), output.begin(), 0.0);
  return std::log1p(std::exp(positive ? -score : score));
}

class Predictors : public testing::Test {
 protected:
  Predictors() {
    std::iota(positions_.begin(), positions_.end(), 0);
    for (std::uint32_t row = 0; row < kRows; ++row) counts_.push_back(1 + row * row);
    weights_.assign(counts_.begin(), counts_.end());
  }

  LossSum weigh(const TargetPredictor& predictor, const Window& window, std::uint64_t seed = 1) {
    Random random(seed);
    batch_.clear();
    batch_.set_offset(offset_);
    predictor.predict(batch_, batch_.add_inputs(inputs_, walk_), {targets_, positions_}, window, random);
    log_.reset(kernels::packed_words(kWidth));
    std::vector<kernels::Cells> scores(batch_.tiles().size());
    batch_.score(scores.data());
    const LossSum loss = batch_.loss(scores.data());
    batch_.write_gradients(scores.data(), log_);
    log_.seal(4);
    return loss;
  }

  // Of the last batch, without the kernels' rounding, which finite differences would magnify.
  double exact_loss() const {
    double loss = 0;
    for (std::size_t at = 0; at < batch_.tiles().size(); ++at) {
      const auto [left, right] = batch_.tiles()[at];
      const auto& [positive, negative] = batch_.weights()[at];
      for (std::size_t cell = 0; cell < 16; ++cell) {
        const float* input = batch_.rows()[4 * std::size_t{left} + cell % 4];
        const float* output = batch_.rows()[4 * std::size_t{right} + cell / 4];
        const double score = std::inner_product(input, input + kDimensions, output, -double{offset_});
        const double as_negative = std::log1p(std::exp(score));
        loss +=
            positive[cell / 4][cell % 4] * (as_negative - score) + negative[cell / 4][cell % 4] * as_negative;
      }
    }
    return loss;
  }

  // Takes one plain step of size 1 along the last gradients, to see them, and takes it back.
  Matrix descent_of(Matrix& table, Matrix& other) {
    const Matrix before = table.copy();
    const Matrix other_before = other.copy();
    GradientSorter().for_each_shard({&log_, 1}, [](const kernels::RowGradients& gradients) {
      std::vector<float> scratch(2 * kernels::kRowsAtOnce * kWidth);
      kernels::bounded_steps(gradients, {kWidth}, {1, 1e9F, 0}, scratch.data());
    });
    Matrix descent(table.rows(), kWidth);
    std::ranges::transform(table.values(), before.values(), descent.data(), std::minus());
    std::ranges::copy(before.values(), table.data());
    std::ranges::copy(other_before.values(), other.data());
    return descent;
  }

  void check_gradients(const TargetPredictor& predictor, const Window& window, Matrix& outputs) {
    const auto loss = [&] { return exact_loss(); };
    const double rounded = weigh(predictor, window).total;
    EXPECT_NEAR(rounded / loss(), 1, 1e-4);
    EXPECT_TRUE(descends(descent_of(inputs_, outputs), inputs_, kDimensions, loss));
    EXPECT_TRUE(descends(descent_of(outputs, inputs_), outputs, kDimensions, loss));
  }

  // The sum over all pairs of their weight in a window of 3 times cost(input row, target).
  double window_sum(const std::function<double(std::span<const float>, std::uint32_t)>& cost) const {
    double sum = 0;
    for (int input = 0; input < std::ssize(walk_); ++input) {
      for (std::size_t target = 0; target < targets_.size(); ++target) {
        const int distance = std::abs(input - static_cast<int>(positions_[target]));
        if (distance >= 1 && distance <= 3)
          sum += (4 - distance) / 3.0 * cost(inputs_.row(walk_[input]), targets_[target]);
      }
    }
    return sum;
  }

  std::unique_ptr<TargetPredictor> tree_predictor() {
    run_.state().parameters.tables["forks"] = random_matrix(kRows - 1, kDimensions, 3);
    return hierarchical_softmax(run_, "forks", {kDimensions}, counts_, 1);
  }
  Matrix& inner_nodes() { return run_.table("forks", kRows - 1, kWidth); }

  std::size_t used_cells() const {
    std::size_t used = 0;
    for (const auto& [positive, negative] : batch_.weights()) {
      for (std::size_t cell = 0; cell < 16; ++cell)
        used += (positive[cell / 4] + negative[cell / 4])[cell % 4] > 0 ? 1 : 0;
    }
    return used;
  }

  // Not a whole number of groups, longer than one span of shared negatives, and with repeats.
  std::vector<std::uint32_t> walk_ = {3, 39, 3, 0, 17, 25, 8, 39, 1, 30, 31, 12, 12, 5, 38, 20, 21, 9, 36};
  std::vector<std::uint32_t> targets_ = walk_;
  std::vector<std::uint32_t> positions_ = std::vector<std::uint32_t>(walk_.size());
  std::vector<std::uint32_t> counts_;
  std::vector<float> weights_;
  Matrix inputs_ = random_matrix(kRows, kDimensions, 1);
  Matrix contexts_ = random_matrix(kRows, kDimensions, 2);
  Matrix padding_{1, kWidth};
  TileBatch batch_{{kDimensions}, padding_};
  float offset_ = 0;
  GradientLog log_;
  Graph graph_;
  TrainOptions options_;
  Control control_;
  amble::Run run_{graph_, options_, control_, {}, {}};
};

TEST_F(Predictors, NegativeSamplingHasTheWindowsPairsAndItsShareOfNegatives) {
  const Window window = Window::skip_gram(3, 0);
  const LossSum positives = weigh(*negative_sampling(contexts_, weights_, 0), window);
  EXPECT_NEAR(positives.total, window_sum([&](auto input, std::uint32_t target) {
                return cost_of(input, contexts_.row(target), true);
              }),
              1e-2);
  EXPECT_NEAR(weigh(*negative_sampling(contexts_, weights_, 5), window).weight, 6 * positives.weight, 1e-2);
}

TEST_F(Predictors, HierarchicalSoftmaxSumsOverEachTargetsPath) {
  const auto predictor = tree_predictor();
  const HuffmanTree tree(counts_);
  const auto cost = [&](std::span<const float> input, std::uint32_t target) {
    double sum = 0;
    for (std::uint32_t level = 0; level < tree.path(target).length; ++level) {
      const HuffmanTree::Turn turn = tree.turn(tree.path(target), level);
      sum += cost_of(input, inner_nodes().row(turn / 2), turn % 2 == 1);
    }
    return sum;
  };
  EXPECT_NEAR(weigh(*predictor, Window::skip_gram(3, 0)).total, window_sum(cost), 1e-2);
}

TEST_F(Predictors, MutualSamplingHasEachPairOnce) {
  const Window window = Window::skip_gram(3, 0);
  const LossSum positives = weigh(*mutual_sampling(weights_, 0), window);
  const auto cost = [&](auto input, std::uint32_t target) {
    return cost_of(input, inputs_.row(target), true);
  };
  EXPECT_NEAR(2 * positives.total, window_sum(cost), 1e-2);
  EXPECT_NEAR(weigh(*mutual_sampling(weights_, 5), window).weight, 6 * positives.weight, 1e-2);
}

TEST_F(Predictors, ThinningKeepsTheExpectedLoss) {
  const auto check = [&](const TargetPredictor& whole, const TargetPredictor& thinned, float thinning) {
    const double exact = weigh(whole, Window::skip_gram(10, 0)).total;
    const std::size_t all_cells = used_cells();
    const Window window = Window::skip_gram(10, thinning);
    double mean = 0;
    for (std::uint64_t seed = 0; seed < 10000; ++seed) mean += weigh(thinned, window, seed).total / 10000;
    EXPECT_LT(used_cells(), all_cells);
    EXPECT_NEAR(mean / exact, 1, 0.01);
  };
  const auto sampling = negative_sampling(contexts_, weights_, 0);
  check(*sampling, *sampling, 1);
  const auto mutual = mutual_sampling(weights_, 0);
  check(*mutual, *mutual, 1);
  const auto tree = tree_predictor();
  check(*tree, *tree, 1);
  // Several targets at a position, as with words, of whose deep forks few are drawn.
  targets_ = {0, 1, 2, 39, 3, 1, 4, 5};
  positions_ = {2, 2, 2, 2, 9, 9, 9, 9};
  check(*tree, *hierarchical_softmax(run_, "forks", {kDimensions}, counts_, 0.2F), 0);
}

TEST_F(Predictors, NegativesFollowTheCountsWithinTheTargetsClass) {
  walk_ = targets_ = {1};
  positions_ = {0};
  std::vector<std::uint16_t> classes(kRows);
  std::map<std::ptrdiff_t, double> odds;
  for (std::size_t row = 1; row < kRows; row += 2) {
    classes[row] = 1;
    odds[static_cast<std::ptrdiff_t>(row)] = std::pow(counts_[row], 0.75);
  }
  const auto predictor = negative_sampling(contexts_, weights_, 1, classes);
  std::uint64_t seed = 0;
  const auto draw = [&] {
    weigh(*predictor, Window(std::array{1.0F}, 0), ++seed);
    return (batch_.rows().back() - contexts_.data()) / static_cast<std::ptrdiff_t>(kWidth);
  };
  EXPECT_TRUE(follows(odds, draw, 5000));
}

TEST_F(Predictors, SkipGramGradients) {
  check_gradients(*negative_sampling(contexts_, weights_, 2), Window::skip_gram(5, 0.6F), contexts_);
  const auto predictor = tree_predictor();
  check_gradients(*predictor, Window::skip_gram(5, 0.6F), inner_nodes());
}

TEST_F(Predictors, MutualGradients) {
  offset_ = 1.5F;
  std::vector<std::uint16_t> classes(kRows);
  for (std::size_t row = 0; row < kRows; row += 3) classes[row] = 1;
  check_gradients(*mutual_sampling(weights_, 2), Window::skip_gram(5, 0.75F), inputs_);
  check_gradients(*mutual_sampling(weights_, 2, classes), Window::skip_gram(5, 0.75F), inputs_);
}

TEST_F(Predictors, TextGradients) {
  targets_ = {4, 9, 9, 30, 2, 2, 37};
  positions_ = {0, 0, 0, 7, 7, 18, 18};
  check_gradients(*negative_sampling(contexts_, weights_, 1), Window(std::array{1.0F, 0.5F, 0.5F}, 0.5F),
                  contexts_);
  const auto predictor = tree_predictor();
  check_gradients(*predictor, Window(std::array{1.0F}, 0), inner_nodes());
}

TEST_F(Predictors, AGroupMayHaveAnyNumberOfTiles) {
  walk_ = targets_ = {3, 39};
  positions_ = {0, 1};
  const Window window = Window::skip_gram(1, 0);
  weigh(*negative_sampling(contexts_, std::vector{1.0F}, 1), window);
  const Matrix of_few = descent_of(inputs_, contexts_);
  weigh(*negative_sampling(contexts_, std::vector{1.0F}, 0), window);
  const Matrix of_none = descent_of(inputs_, contexts_);
  // Every negative is row 0, so their part of the gradient is in proportion to their weight.
  constexpr float kMany = 50'000;
  weigh(*negative_sampling(contexts_, std::vector{1.0F}, kMany), window);
  const Matrix of_many = descent_of(inputs_, contexts_);
  for (std::size_t at = 0; at < kDimensions; ++at)
    EXPECT_NEAR(of_many.row(3)[at] / kMany, of_few.row(3)[at] - of_none.row(3)[at], 0.01);
}

TEST_F(Predictors, LineGradients) {
  std::ranges::reverse(targets_);
  const Window same_position(std::array{1.0F}, 0);
  check_gradients(*negative_sampling(inputs_, weights_, 5), same_position, inputs_);
  check_gradients(*negative_sampling(contexts_, weights_, 5), same_position, contexts_);
}

}  // namespace
}  // namespace amble
