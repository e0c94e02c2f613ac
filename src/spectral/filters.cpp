#include "spectral/filters.h"

#include <cmath>
#include <utility>

namespace amble {

double chance_eigenvalue(double degree) {
  return degree > 2 ? (1 + 2 * std::sqrt(degree - 1)) / (degree + 1) : 1;
}

double LowPass::log_gain_of_step(double cutoff) {
  return std::acosh((3 - cutoff) / (1 + cutoff));
}

// T₁ = M T₀ and Tₖ₊₁ = 2 M Tₖ - Tₖ₋₁, where M = slope * L + shift takes [-1, cutoff] to [-1, 1].
void Filters::apply(LowPass filter, TallMatrix& matrix) {
  const auto slope = static_cast<float>(2 / (1 + filter.cutoff));
  const float shift = slope - 1;
  for (int taken = 0; taken < filter.steps; ++taken) {
    TallMatrix& before = spare(0, matrix);
    if (taken == 0) {
      step(matrix, {slope, shift}, matrix, before);
    } else {
      step(matrix, {2 * slope, 2 * shift, -1}, before, before);
    }
    std::swap(matrix, before);
  }
}

void Filters::apply(Diffusion diffusion, TallMatrix& matrix) {
  const auto restart = static_cast<float>(diffusion.restart);
  TallMatrix* now = &matrix;
  for (int taken = 0; taken < diffusion.steps; ++taken) {
    TallMatrix& next = spare(taken % 2, matrix);
    step(*now, {.walked = 1 - restart, .other = restart}, matrix, next);
    now = &next;
  }
  if (now != &matrix) std::swap(matrix, *now);
}

void Filters::walk(int steps, TallMatrix& matrix, float rest) {
  for (int taken = 0; taken < steps; ++taken) {
    step(matrix, {1 - rest, rest}, matrix, spare(0, matrix));
    std::swap(matrix, spares_[0]);
  }
}

void Filters::average_neighbours(TallMatrix& matrix) {
  transitions_.neighbour_means(matrix, spare(0, matrix), control_);
  std::swap(matrix, spares_[0]);
  after_product_();
}

TallMatrix& Filters::spare(std::size_t index, const TallMatrix& like) {
  if (spares_[index].rows() == 0) spares_[index] = TallMatrix(like.rows(), like.columns());
  return spares_[index];
}

void Filters::step(const TallMatrix& rows, Transitions::Step factors, const TallMatrix& others,
                   TallMatrix& result) {
  transitions_.step(rows, factors, others, result, control_);
  after_product_();
}

}  // namespace amble
