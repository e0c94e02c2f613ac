#include "spectral/diffused_text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/threads.h"
#include "kernels/dense.h"
#include "linalg/standardiser.h"
#include "linalg/svd.h"

namespace amble {
namespace {

// From this agreement on, links are fully trusted. Citation networks reach about 0.5.
constexpr double kTrustedAgreement = 0.45;
constexpr double kHighestRestart = 0.8;
constexpr std::size_t kTopics = 16;

// The total and the number of the dot products of like rows, over the pairs in which neither is zero.
std::pair<double, double> sum_of_products(const Matrix& first, const Matrix& second) {
  constexpr std::size_t kBlock = 4096;
  std::vector<double> totals(first.rows() / kBlock + 1);
  std::vector<double> cases(totals.size());
  parallel_blocks(first.rows(), kBlock, [&](std::size_t begin, std::size_t end) {
    double total = 0;
    double count = 0;
    for (std::size_t row = begin; row < end; ++row) {
      if (is_zero(first.row(row)) || is_zero(second.row(row))) continue;
      total += kernels::dot(first.row(row).data(), second.row(row).data(), first.columns());
      ++count;
    }
    totals[begin / kBlock] = total;
    cases[begin / kBlock] = count;
  });
  return {std::accumulate(totals.begin(), totals.end(), 0.0),
          std::accumulate(cases.begin(), cases.end(), 0.0)};
}

}  // namespace

DiffusedText::DiffusedText(const Graph& graph, Random random, const Control& control)
    : control_(control),
      links_(normalised_adjacency(graph)),
      words_(weighted_words(graph)),
      halves_(random.stream("agreement")) {
  agreement_ = measured_agreement();
  const double share = text_share(graph);
  const double trusting = std::max(0.18 * std::pow(share, 0.8), 0.03);
  const double distrust = std::clamp(1 - agreement_ / kTrustedAgreement, 0.0, 1.0);
  const double restart = std::lerp(trusting, kHighestRestart, share * std::pow(distrust, 1.5));
  diffusion_ = {static_cast<float>(restart), std::clamp(static_cast<int>(1 / restart), 10, 20)};

  // A random projection keeps the rows' lengths.
  Bfloat16Matrix projection(columns(), 64);
  projection.fill_gaussian(random);
  Bfloat16Matrix sketch(rows(), projection.columns());
  words_.forward.multiply(projection, control_, sketch);
  diffuse(sketch, diffusion_);
  scales_.resize(rows());
  sketch.change_rows([&](std::size_t node, std::span<float> row) {
    const float square = kernels::dot(row.data(), row.data(), row.size());
    scales_[node] = square > 1e-30F ? 1 / std::sqrt(square) : 0;
  });
  spares_ = {};
}

// Of the texts as they are, or of the shown nodes' texts.
Matrix DiffusedText::main_topics(bool only_shown) const {
  const auto times = [&](const Bfloat16Matrix& basis, Bfloat16Matrix& image) {
    words_.forward.multiply(basis, control_, image);
    if (only_shown) keep_shown(image);
    image.standardise();
  };
  const auto by_word = [&](Bfloat16Matrix& image, Bfloat16Matrix& basis) {
    words_.backward.multiply(image, control_, basis);
  };
  return principal_components(leading_image({rows(), columns(), times, by_word}, kTopics, halves_, control_),
                              kTopics, 1, control_);
}

void DiffusedText::keep_shown(Bfloat16Matrix& matrix) const {
  matrix.change_rows([&](std::size_t node, std::span<float> row) {
    if (!is_shown(node)) std::ranges::fill(row, 0.0F);
  });
}

double DiffusedText::measured_agreement() {
  Matrix topics = main_topics(false);
  set_row_lengths(topics, 1);
  Bfloat16Matrix spread(rows(), kTopics);
  spread.assign(topics);
  keep_shown(spread);
  diffuse(spread, {0.15F, 6});
  Matrix foretold(rows(), kTopics);
  spread.change_rows([&](std::size_t node, std::span<float> row) {
    if (!is_shown(node)) std::ranges::copy(row, foretold.row(node).begin());
  });
  set_row_lengths(foretold, 1);
  // A few trusting cases are counted in, for networks too small to tell.
  constexpr double kTrustingCases = 8;
  const auto [total, cases] = sum_of_products(topics, foretold);
  return (total + kTrustingCases * kTrustedAgreement) / (cases + kTrustingCases);
}

double DiffusedText::coherence() const {
  // Each word's part in the main topics of the shown nodes' texts.
  Bfloat16Matrix topics(rows(), kTopics);
  topics.assign(main_topics(true));
  Bfloat16Matrix by_word(columns(), kTopics);
  words_.backward.multiply(topics, control_, by_word);

  const SparseMatrix& words = words_.forward;
  std::array halves = {Matrix(rows(), kTopics), Matrix(rows(), kTopics)};
  words.for_each_row([&](std::size_t node) {
    if (is_shown(node)) return;
    for (std::size_t entry = 0; entry < words.size(node); ++entry) {
      kernels::blend_bfloat16(1, by_word.row(words.columns(node)[entry]), words.values(node)[entry],
                              halves[entry % 2].row(node));
    }
  });
  for (Matrix& half : halves) {
    set_row_lengths(half, 1);
    standardise(half, {});
  }
  const auto [total, cases] = sum_of_products(halves[0], halves[1]);
  return total / std::max(cases, 1.0);
}

void DiffusedText::times(const Bfloat16Matrix& basis, Bfloat16Matrix& image) {
  words_.forward.multiply(basis, control_, image);
  diffuse(image, diffusion_);
  scale(image);
  image.standardise();
}

void DiffusedText::transposed_times(Bfloat16Matrix& image, Bfloat16Matrix& basis) {
  scale(image);
  diffuse(image, diffusion_);
  words_.backward.multiply(image, control_, basis);
}

void DiffusedText::diffuse(Bfloat16Matrix& start, Diffusion diffusion) {
  for (Bfloat16Matrix& spare : spares_) {
    if (spare.columns() != start.columns()) spare = Bfloat16Matrix(start.rows(), start.columns());
  }
  const Bfloat16Matrix* now = &start;
  for (int step = 1; step <= diffusion.steps; ++step) {
    Bfloat16Matrix& next = step == diffusion.steps ? start : spares_[step % 2];
    links_.multiply(*now, control_, [&](std::size_t first, std::span<float> rows) {
      kernels::blend_bfloat16(1 - diffusion.restart, start.row(first), diffusion.restart, rows);
      next.write(first, rows);
    });
    now = &next;
  }
}

void DiffusedText::scale(Bfloat16Matrix& matrix) const {
  matrix.change_rows([&](std::size_t node, std::span<float> row) {
    const float factor = scales_[node];
    for (float& value : row) value *= factor;
  });
}

}  // namespace amble
