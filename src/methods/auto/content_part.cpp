// The leading principal components of the content after diffusion along the links, Π W, which is dense and so
// is never formed. Subspace iteration finds them: X <- Π W Wᵀ X. It starts from the link part, so the first
// directions tried are those in which content differs between communities.

#include <algorithm>
#include <cmath>

#include "linalg/normalise.h"
#include "linalg/pca.h"
#include "linalg/standardiser.h"
#include "methods/auto/parts.h"

namespace amble {
namespace {

// Noise in the start reaches content that the links know nothing of.
constexpr float kStartNoise = 0.1F;

TallMatrix starting_rows(std::size_t width, const Part& links, Random random) {
  TallMatrix rows(links.rows.rows(), width);
  rows.fill_gaussian(random);
  rows.edit_rows([&](std::size_t node, std::span<float> row) {
    const std::span<float> place = thread_scratch(Scratch::kRow, links.rows.columns());
    links.rows.read(node, place);
    normalise(row, kStartNoise);
    kernels::add_scaled(place.data(), 1, std::min(width, place.size()), row.data());
  });
  return rows;
}

}  // namespace

Part content_part(const ContentPlan& plan, const Content& content, const Part& links,
                  const Workshop& workshop) {
  const Control& control = workshop.control;
  Part part = {starting_rows(plan.width, links, workshop.random.stream("content")), plan.shape};
  TallMatrix& rows = part.rows;
  Filters filters = workshop.filters(plan.width);
  for (const Diffusion& diffusion : plan.rounds) {
    whiten_rows_of([&](std::size_t node) { return content.is_held_by(node); }, rows, control);
    content.gather_alike(rows, control);
    // A hub's content reaches many nodes, so it counts for less with each: D^-1/2 A D^-1/2 in place of D⁻¹A.
    rows.edit_rows([&](std::size_t node, std::span<float> row) {
      scale(row, 1 / std::sqrt(static_cast<float>(workshop.sources.transitions.degree(node) + 1)));
    });
    filters.apply(diffusion, rows);
    rows.normalise_rows();
  }
  standardise(rows);
  to_unit_principal_components(rows, {}, plan.shape.dimensions, plan.power, kAnyLead, control);
  return part;
}

}  // namespace amble
