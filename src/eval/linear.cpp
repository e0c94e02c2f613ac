// Newton's method with conjugate gradients and a line search, and liblinear's rule for stopping. liblinear
// itself solves one problem at a time on sparse doubles. Vectors are dense and all labels share them, so here
// sixteen problems advance in step, one in each column, and the work is matrix products.

#include "eval/linear.h"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <limits>
#include <optional>

#include "base/threads.h"
#include "eval/rough_hessian.h"
#include "kernels/dense.h"

namespace amble {
namespace {

constexpr int kWidth = Examples::kPlanesAtOnce;
static_assert(kWidth % kernels::kLineFloats == 0);

/// One row for each example or each weight, and one column for each problem.
using Columns = Eigen::Array<float, Eigen::Dynamic, kWidth, Eigen::RowMajor>;
using PerProblem = Eigen::Array<float, 1, kWidth>;

PerProblem dots(const Columns& first, const Columns& second) {
  PerProblem sums = PerProblem::Zero();
  for (Eigen::Index row = 0; row < first.rows(); ++row) sums += first.row(row) * second.row(row);
  return sums;
}

/// The matrix X of the examples.
class DesignMatrix {
 public:
  /// Products with the Hessian use one batch of rows in every `sampling`, scaled up.
  DesignMatrix(std::vector<const float*> rows, std::size_t depth, std::size_t sampling)
      : rows_(std::move(rows)), depth_(depth), sampling_(sampling) {
    for (std::size_t row = 0; row < kBatch; ++row) scratch_rows_.at(row) = scratch_.data() + row * kWidth;
  }

  Columns zero_weights() const { return Columns::Zero(static_cast<Eigen::Index>(depth_), kWidth); }

  std::span<const float* const> rows() const { return rows_; }

  void times(const Columns& weights, Columns& result) {
    result.resize(std::ssize(rows_), kWidth);
    for_each_batch(1, [&](auto batch, Eigen::Index first, auto scratch) {
      multiply(batch, weights);
      result.middleRows(first, scratch.rows()) = scratch;
    });
  }

  /// X' factors, or with `weights` X' (factors * X weights), which reads X only once.
  Columns transposed_times(const Columns& factors, const Columns* weights = nullptr) {
    Columns result = zero_weights();
    const std::size_t sampling = weights != nullptr ? sampling_ : 1;
    for_each_batch(sampling, [&](auto batch, Eigen::Index first, auto scratch) {
      if (weights != nullptr) {
        multiply(batch, *weights);
      } else {
        scratch.setOnes();
      }
      scratch *= factors.middleRows(first, scratch.rows());
      kernels::add_outer_products(batch, scratch_rows_.data(), 0, depth_, kWidth, result.data());
    });
    return result * static_cast<float>(sampling);
  }

 private:
  static constexpr std::size_t kBatch = 48;

  void for_each_batch(std::size_t sampling, const auto& visit) {
    for (std::size_t first = 0; first < rows_.size(); first += sampling * kBatch) {
      const auto batch = std::span(rows_).subspan(first, std::min(kBatch, rows_.size() - first));
      visit(batch, static_cast<Eigen::Index>(first), scratch_.topRows(std::ssize(batch)));
    }
  }
  void multiply(std::span<const float* const> batch, const Columns& weights) {
    kernels::multiply_rows(batch, weights.data(), depth_, kWidth, scratch_rows_.data(),
                           kernels::Write::kReplace);
  }

  std::vector<const float*> rows_;
  std::size_t depth_;
  std::size_t sampling_;
  Columns scratch_ = Columns(kBatch, kWidth);
  std::array<float*, kBatch> scratch_rows_{};
};

/// Divides each problem's column by its rough Hessian, where that pays.
class Preconditioner {
 public:
  Preconditioner(std::span<const float* const> rows, const Columns& curvatures, const Columns& gradient) {
    const auto depth = static_cast<std::size_t>(gradient.rows());
    if (!RoughHessian::pays(rows.size(), depth)) return;
    // A column at a time, the curvatures would be read sixteen times over.
    const Eigen::Array<float, Eigen::Dynamic, kWidth> by_problem = curvatures;
    for (int problem = 0; problem < kWidth; ++problem) {
      if ((gradient.col(problem) == 0).all()) continue;
      const float* own = by_problem.col(problem).data();
      hessians_.at(problem).emplace(rows, depth, [&](std::size_t row) { return own[row]; });
    }
  }

  Columns operator()(Columns columns) const {
    for (int problem = 0; problem < kWidth; ++problem) {
      const std::optional<RoughHessian>& hessian = hessians_.at(problem);
      if (!hessian) continue;
      Eigen::ArrayXd column = columns.col(problem).cast<double>();
      hessian->solve({column.data(), static_cast<std::size_t>(column.size())});
      columns.col(problem) = column.cast<float>();
    }
    return columns;
  }

 private:
  std::array<std::optional<RoughHessian>, kWidth> hessians_;
};

class Newton {
 public:
  Newton(LinearLoss loss, DesignMatrix& design, const Columns& signs)
      : logistic_(loss == LinearLoss::kLogistic),
        design_(design),
        signs_(signs),
        weights_(design.zero_weights()),
        margins_(Columns::Zero(signs.rows(), kWidth)) {}

  /// Runs each problem until its gradient has shrunk to that share; one of 0 is left alone.
  Columns solve(const PerProblem& tolerance, const Control& control) && {
    constexpr int kMostSteps = 100;
    Columns gradient = differentiate();
    const PerProblem enough = tolerance.square() * dots(gradient, gradient);
    PerProblem running = (tolerance > 0).cast<float>();
    for (int step = 0; step < kMostSteps; ++step) {
      running *= (dots(gradient, gradient) > enough).cast<float>();
      if (running.sum() == 0) break;
      gradient.rowwise() *= running;
      running *= (advance(direction(gradient, control), gradient) > 0).cast<float>();
      gradient = differentiate();
    }
    return std::move(weights_);
  }

 private:
  static constexpr float kLogisticCost = 10;
  /// Beyond it the logistic loss is flat, and its tail would be slow denormal numbers.
  static constexpr float kFarMargin = 30;

  /// Returns the gradient, and sets curvatures_.
  Columns differentiate() {
    Columns& slopes = scratch_;
    if (logistic_) {
      slopes = 1 / (1 + margins_.min(kFarMargin).max(-kFarMargin).exp());
      curvatures_ = kLogisticCost * slopes * (1 - slopes) * signs_.abs();
      slopes *= kLogisticCost;
    } else {
      slopes = 2 * (1 - margins_).max(0.0F);
      curvatures_ = 2 * (margins_ < 1).cast<float>() * signs_.abs();
    }
    slopes *= signs_;
    return weights_ - design_.transposed_times(slopes);
  }

  Columns losses(const Columns& margins) const {
    if (!logistic_) return (1 - margins).max(0.0F).square();
    return kLogisticCost * ((-margins).max(0.0F) + (-margins.abs().min(kFarMargin)).exp().log1p());
  }

  /// How much the losses rise if the margins move by so many times `change`. In blocks, which stay in the
  /// cache.
  PerProblem rise_of_losses(const Columns& change, const PerProblem& steps) const {
    constexpr Eigen::Index kBlock = 256;
    PerProblem rise = PerProblem::Zero();
    for (Eigen::Index first = 0; first < margins_.rows(); first += kBlock) {
      const Eigen::Index rows = std::min(kBlock, margins_.rows() - first);
      const Columns before = margins_.middleRows(first, rows);
      rise += (losses(before + change.middleRows(first, rows).rowwise() * steps) - losses(before))
                  .colwise()
                  .sum();
    }
    return rise;
  }

  /// Solves Hessian * direction = -gradient by conjugate gradients, to a tenth of the first residual.
  Columns direction(const Columns& gradient, const Control& control) {
    constexpr float kSquaredResidual = 0.01F;
    Columns result = design_.zero_weights();
    Columns residual = -gradient;
    const Preconditioner precondition(design_.rows(), curvatures_, gradient);
    Columns search = precondition(residual);
    PerProblem product = dots(residual, search);
    PerProblem square = dots(residual, residual);
    const PerProblem enough = kSquaredResidual * square;
    for (Eigen::Index step = 0; step < result.rows() && (square > enough).any(); ++step) {
      control.throw_if_cancelled();
      const Columns hessian_product = search + design_.transposed_times(curvatures_, &search);
      const PerProblem length = (square > enough).select(product / dots(search, hessian_product), 0.0F);
      result += search.rowwise() * length;
      residual -= hessian_product.rowwise() * length;
      square = dots(residual, residual);
      if ((square <= enough).all()) break;
      const Columns eased = precondition(residual);
      const PerProblem next = dots(residual, eased);
      search = eased + search.rowwise() * (square > enough).select(next / product, 0.0F).eval();
      product = next;
    }
    return result;
  }

  /// Backtracking line search: halves each problem's step t until f(w + t d) - f(w) <= c t (d . gradient),
  /// which is Armijo's condition, and returns the steps. One is 0 where floats can show no more gain.
  PerProblem advance(const Columns& direction, const Columns& gradient) {
    constexpr int kMostHalvings = 12;
    constexpr float kArmijoShare = 0.01F;
    Columns& change = scratch_;
    design_.times(direction, change);
    change *= signs_;
    const PerProblem required_change = kArmijoShare * dots(direction, gradient);
    PerProblem steps = PerProblem::Ones();
    for (int halvings = 0; halvings <= kMostHalvings; ++halvings) {
      const PerProblem rise = rise_of_losses(change, steps) +
                              steps * (dots(weights_, direction) + steps / 2 * dots(direction, direction));
      if ((rise <= steps * required_change).all()) break;
      steps = (rise <= steps * required_change)
                  .select(steps, steps * (halvings < kMostHalvings ? 0.5F : 0.0F))
                  .eval();
    }
    weights_ += direction.rowwise() * steps;
    margins_ += change.rowwise() * steps;
    return steps;
  }

  bool logistic_;
  DesignMatrix& design_;
  const Columns& signs_;
  Columns weights_;
  /// Each example's score times its sign.
  Columns margins_;
  /// The second derivative of each example's loss.
  Columns curvatures_;
  /// As large as these, and kept because fresh memory is slow.
  Columns scratch_;
};

}  // namespace

Examples::Examples(std::size_t count, std::size_t dimensions,
                   absl::FunctionRef<void(std::size_t, std::span<float>)> fill)
    : dimensions_(dimensions), features_(count, (dimensions / 4 + 1) * 4) {
  parallel_for(count, [&](std::size_t row) {
    fill(row, features_.row(row).first(dimensions));
    features_.row(row)[dimensions] = 1;
  });
}

void Examples::fit(LinearLoss loss, std::span<const std::uint32_t> rows,
                   absl::FunctionRef<int(std::uint32_t, std::size_t)> sign, std::size_t first,
                   Hyperplanes& planes, const Control& control) const {
  constexpr float kTolerance = 1e-3F;
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const auto count = static_cast<int>(std::min(kPlanesAtOnce, planes.biases.size() - first));
  std::vector<const float*> inputs;
  Columns signs = Columns::Zero(std::ssize(rows), kWidth);
  for (const std::uint32_t index : rows) {
    for (int plane = 0; plane < count; ++plane) {
      signs(std::ssize(inputs), plane) = static_cast<float>(sign(index, first + plane));
    }
    inputs.push_back(row(index));
  }
  const PerProblem positives = (signs > 0).colwise().count().cast<float>();
  const PerProblem negatives = (signs < 0).colwise().count().cast<float>();
  const PerProblem rarer_share = positives.min(negatives) / (positives + negatives).max(1.0F);

  // The gradient is exact, so a rough Hessian costs a step or two, and leads to the same optimum.
  constexpr std::size_t kExamplesPerWeight = 32;
  const auto rarest = static_cast<std::size_t>(positives.min(negatives).head(count).minCoeff());
  const std::size_t sampling = rarest / (kExamplesPerWeight * features_.columns());
  DesignMatrix design(std::move(inputs), features_.columns(), std::clamp<std::size_t>(sampling, 1, 8));
  const Columns weights = Newton(loss, design, signs).solve(kTolerance * rarer_share, control);
  for (int plane = 0; plane < count; ++plane) {
    const auto fitted = weights.col(plane);
    std::copy_n(fitted.begin(), dimensions_, planes.weights.row(first + plane).begin());
    const float constant = positives[plane] > 0 ? kInfinity : -kInfinity;
    planes.biases[first + plane] =
        rarer_share[plane] > 0 ? fitted[static_cast<Eigen::Index>(dimensions_)] : constant;
  }
}

}  // namespace amble
