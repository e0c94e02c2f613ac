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
void Filters::apply(LowPass filter, Panel& panel) {
  const auto slope = static_cast<float>(2 / (1 + filter.cutoff));
  const float shift = slope - 1;
  for (int taken = 0; taken < filter.steps; ++taken) {
    Panel& before = spare(0, panel);
    if (taken == 0) {
      step(panel, {slope, shift}, panel, before);
    } else {
      step(panel, {2 * slope, 2 * shift, -1}, before, before);
    }
    std::swap(panel, before);
  }
}

void Filters::apply(Diffusion diffusion, Panel& panel) {
  const auto restart = static_cast<float>(diffusion.restart);
  Panel* now = &panel;
  for (int taken = 0; taken < diffusion.steps; ++taken) {
    Panel& next = spare(taken % 2, panel);
    step(*now, {.walked = 1 - restart, .other = restart}, panel, next);
    now = &next;
  }
  if (now != &panel) std::swap(panel, *now);
}

void Filters::walk(int steps, Panel& panel, float rest) {
  for (int taken = 0; taken < steps; ++taken) {
    step(panel, {1 - rest, rest}, panel, spare(0, panel));
    std::swap(panel, spares_[0]);
  }
}

void Filters::average_neighbours(Panel& panel, Transitions::DegreeFactor factor) {
  transitions_.neighbour_means(panel, factor, spare(0, panel), control_);
  std::swap(panel, spares_[0]);
  after_product_(panel.columns());
}

Panel& Filters::spare(std::size_t index, const Panel& like) {
  spares_[index].reshape(like.rows(), like.columns());
  return spares_[index];
}

void Filters::step(const Panel& rows, Transitions::Step factors, const Panel& others, Panel& result) {
  transitions_.step(rows, factors, others, result, control_);
  after_product_(rows.columns());
}

}  // namespace amble
