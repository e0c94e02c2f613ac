#include "algebra/diffused_text.h"

#include <algorithm>
#include <cmath>

#include "algebra/graph_matrices.h"
#include "algebra/principal_axes.h"
#include "algebra/standardiser.h"
#include "kernels/dense.h"

namespace amble {
namespace {

// From this agreement on, links are fully trusted. Citation networks reach about 0.5.
constexpr double kTrustedAgreement = 0.45;
constexpr double kHighestRestart = 0.8;

}  // namespace

DiffusedText::DiffusedText(const Graph& graph, Random random, const Control& control)
    : control_(control),
      links_(normalised_adjacency(graph)),
      words_(weighted_words(graph)),
      holders_(words_.transposed()),
      scales_(graph.node_count(), 1) {
  const double share = text_share(graph);
  const double trusting = std::max(0.18 * std::pow(share, 0.8), 0.03);
  const double distrust = std::clamp(1 - agreement(random.stream("agreement")) / kTrustedAgreement, 0.0, 1.0);
  const double restart = std::lerp(trusting, kHighestRestart, share * std::pow(distrust, 1.5));
  diffusion_ = {static_cast<float>(restart), std::clamp(static_cast<int>(1 / restart), 10, 20)};

  // A random projection keeps the rows' lengths.
  const Matrix sketch = diffused(words_.times(gaussian_matrix(columns(), 64, random), control_), diffusion_);
  for (std::size_t node = 0; node < sketch.rows(); ++node) {
    const float square = kernels::dot(sketch.row(node).data(), sketch.row(node).data(), sketch.columns());
    scales_[node] = square > 1e-30F ? 1 / std::sqrt(square) : 0;
  }
}

// How well the texts of a random half of the nodes foretell the main topics of the others: the mean cosine.
double DiffusedText::agreement(Random random) const {
  Matrix topics = principal_components({columns(), [&](const Matrix& basis) { return times(basis); },
                                        [&](const Matrix& image) { return transposed_times(image); }},
                                       16, 1, random, control_);
  set_row_lengths(topics, 1);
  const auto is_shown = [&](std::size_t node) { return random.stream(node).below(2) == 0; };
  Matrix shown(topics.rows(), topics.columns());
  for (std::size_t node = 0; node < topics.rows(); ++node) {
    if (is_shown(node)) std::ranges::copy(topics.row(node), shown.row(node).begin());
  }
  Matrix foretold = diffused(std::move(shown), {0.15F, 6});
  set_row_lengths(foretold, 1);
  // A few trusting cases are counted in, for networks too small to tell.
  double cases = 8;
  double total = cases * kTrustedAgreement;
  for (std::size_t node = 0; node < topics.rows(); ++node) {
    if (is_shown(node) || is_zero(topics.row(node)) || is_zero(foretold.row(node))) continue;
    total += kernels::dot(topics.row(node).data(), foretold.row(node).data(), topics.columns());
    ++cases;
  }
  return total / cases;
}

Matrix DiffusedText::times(const Matrix& basis) const {
  Matrix image = scaled(diffused(words_.times(basis, control_), diffusion_));
  standardise(image, {});
  return image;
}

Matrix DiffusedText::transposed_times(const Matrix& image) const {
  return holders_.times(diffused(scaled(image.copy()), diffusion_), control_);
}

Matrix DiffusedText::diffused(Matrix start, Diffusion diffusion) const {
  if (diffusion.steps == 0) return start;
  Matrix now = start.copy();
  Matrix next(start.rows(), start.columns());
  for (int step = 0; step < diffusion.steps; ++step) {
    links_.multiply(now, next, control_, 1 - diffusion.restart, &start, diffusion.restart);
    std::swap(now, next);
  }
  return now;
}

Matrix DiffusedText::scaled(Matrix rows) const {
  for (std::size_t node = 0; node < rows.rows(); ++node) {
    for (float& value : rows.row(node)) value *= scales_[node];
  }
  return rows;
}

}  // namespace amble
