#pragma once

#include "spectral/transitions.h"

/// Polynomials of the lazy walk L, applied to the columns of a tall matrix. An eigenvector of L with an
/// eigenvalue near 1 varies slowly along the links, as the membership of a community does.
namespace amble {

/// The highest eigenvalue that L has in a random network where every node has so many links (the bound of
/// Alon and Boppana, with the loops). What lies below it says little about communities.
double chance_eigenvalue(double degree);

/// Chebyshev's polynomial of degree `steps`. Of all that stay within ±1 on the eigenvalues up to `cutoff`, it
/// grows fastest beyond (Zhou and Saad, 2007).
struct LowPass {
  double cutoff = 0;
  int steps = 0;

  /// The logarithm of the factor by which each step raises the eigenvalue 1 above those up to the cutoff.
  static double log_gain_of_step(double cutoff);
};

/// Personalised PageRank, cut short: `steps` times, Y <- (1 - restart) L Y + restart X.
struct Diffusion {
  double restart = 1;
  int steps = 0;
};

/// Applies filters to panels. It keeps the one or two more that it needs until it is destroyed.
class Filters {
 public:
  /// `after_product` is told the columns, on the calling thread. The first two arguments are borrowed.
  Filters(const Transitions& transitions, const Control& control,
          std::function<void(std::size_t)> after_product)
      : transitions_(transitions), control_(control), after_product_(std::move(after_product)) {}

  void apply(LowPass filter, Panel& panel);
  void apply(Diffusion diffusion, Panel& panel);
  /// panel <- (rest I + (1 - rest) L)^steps panel
  void walk(int steps, Panel& panel, float rest = 0);
  /// panel <- P panel, times the factor. Nodes with the same neighbours get the same row, and keep it under
  /// every filter.
  void average_neighbours(Panel& panel, Transitions::DegreeFactor factor = {});

 private:
  Panel& spare(std::size_t index, const Panel& like);
  void step(const Panel& rows, Transitions::Step factors, const Panel& others, Panel& result);

  const Transitions& transitions_;
  const Control& control_;
  std::function<void(std::size_t)> after_product_;
  std::array<Panel, 2> spares_;
};

}  // namespace amble
