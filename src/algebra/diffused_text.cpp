#include "algebra/diffused_text.h"

#include <algorithm>
#include <array>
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
constexpr std::size_t kTopics = 16;

}  // namespace

DiffusedText::DiffusedText(const Graph& graph, Random random, const Control& control)
    : control_(control),
      links_(normalised_adjacency(graph)),
      words_(weighted_words(graph)),
      holders_(words_.transposed()),
      scales_(graph.node_count(), 1),
      halves_(random.stream("agreement")) {
  agreement_ = measured_agreement();
  const double share = text_share(graph);
  const double trusting = std::max(0.18 * std::pow(share, 0.8), 0.03);
  const double distrust = std::clamp(1 - agreement_ / kTrustedAgreement, 0.0, 1.0);
  const double restart = std::lerp(trusting, kHighestRestart, share * std::pow(distrust, 1.5));
  diffusion_ = {static_cast<float>(restart), std::clamp(static_cast<int>(1 / restart), 10, 20)};

  // A random projection keeps the rows' lengths.
  const Matrix sketch = diffused(words_.times(gaussian_matrix(columns(), 64, random), control_), diffusion_);
  for (std::size_t node = 0; node < sketch.rows(); ++node) {
    const float square = kernels::dot(sketch.row(node).data(), sketch.row(node).data(), sketch.columns());
    scales_[node] = square > 1e-30F ? 1 / std::sqrt(square) : 0;
  }
}

double DiffusedText::measured_agreement() const {
  Matrix topics = principal_components({columns(), [&](const Matrix& basis) { return times(basis); },
                                        [&](const Matrix& image) { return transposed_times(image); }},
                                       kTopics, 1, halves_, control_);
  set_row_lengths(topics, 1);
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

// Each word's part in the main topics of the shown nodes' texts.
Matrix DiffusedText::word_topics() const {
  const auto shown_times = [&](const Matrix& basis) {
    Matrix image = words_.times(basis, control_);
    for (std::size_t node = 0; node < image.rows(); ++node) {
      if (!is_shown(node)) std::ranges::fill(image.row(node), 0.0F);
    }
    standardise(image, {});
    return image;
  };
  const auto by_word = [&](const Matrix& image) { return holders_.times(image, control_); };
  return by_word(principal_components({columns(), shown_times, by_word}, kTopics, 1, halves_, control_));
}

double DiffusedText::coherence() const {
  const Matrix by_word = word_topics();
  const std::size_t width = by_word.columns();
  std::array halves = {Matrix(words_.row_count(), width), Matrix(words_.row_count(), width)};
  for (std::size_t node = 0; node < words_.row_count(); ++node) {
    if (is_shown(node)) continue;
    for (std::uint64_t entry = words_.offsets[node]; entry < words_.offsets[node + 1]; ++entry) {
      kernels::add_scaled(by_word.row(words_.columns[entry]).data(), words_.values[entry], width,
                          halves[entry % 2].row(node).data());
    }
  }
  for (Matrix& half : halves) {
    set_row_lengths(half, 1);
    standardise(half, {});
  }
  double cases = 0;
  for (std::size_t node = 0; node < words_.row_count(); ++node) {
    if (!is_zero(halves[0].row(node)) && !is_zero(halves[1].row(node))) ++cases;
  }
  return kernels::dot(halves[0].data(), halves[1].data(), halves[0].size()) / std::max(cases, 1.0);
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
