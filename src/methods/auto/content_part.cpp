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
constexpr float kContentNoise = 0.1F;

TallMatrix starting_content(std::size_t width, const Part& links, const Workshop& workshop) {
  TallMatrix rows(links.rows.rows(), width);
  rows.fill_gaussian(workshop.random.stream("content"), std::bind_front(&Sources::key_of, &workshop.sources));
  rows.edit_rows([&](std::size_t node, std::span<float> row) {
    const std::span<float> place = thread_scratch(Scratch::kRow, links.rows.columns());
    links.rows.read(node, place);
    normalise(row, kContentNoise);
    kernels::add_scaled(place.data(), 1, std::min(width, place.size()), row.data());
  });
  return rows;
}

Part components_of(TallMatrix rows, PartShape shape, double power, const Control& control) {
  standardise(rows);
  to_unit_principal_components(rows, {}, shape.dimensions, power, kAnyLead, control);
  return {std::move(rows), shape};
}

TallMatrix copy_of(const TallMatrix& rows) {
  TallMatrix copy(rows.rows(), rows.columns());
  copy.edit_rows(TallView::of(rows).read);
  return copy;
}

}  // namespace

std::vector<Part> content_parts(const ContentPlan& plan, const Content& content, const Part& links,
                                const Workshop& workshop) {
  const Control& control = workshop.control;
  std::vector<Part> parts(1);
  TallMatrix rows = starting_content(plan.width, links, workshop);
  Filters filters = workshop.filters(plan.width);
  for (const Diffusion& diffusion : plan.rounds) {
    whiten_rows_of([&](std::size_t node) { return content.is_held_by(node); }, rows, control);
    content.gather_alike(rows, control);
    const bool last = &diffusion == &plan.rounds.back();
    if (last && plan.own.dimensions > 0) parts.push_back(components_of(copy_of(rows), plan.own, 1, control));
    if (last && plan.neighbours.dimensions > 0) {
      TallMatrix means = copy_of(rows);
      means.normalise_rows();
      filters.average_neighbours(means);
      parts.push_back(components_of(std::move(means), plan.neighbours, 1, control));
    }
    // A hub's content reaches many nodes, so it counts for less with each: D^-1/2 A D^-1/2 in place of D⁻¹A.
    rows.edit_rows([&](std::size_t node, std::span<float> row) {
      scale(row, 1 / std::sqrt(static_cast<float>(workshop.sources.transitions.degree(node) + 1)));
    });
    filters.apply(diffusion, rows);
    rows.normalise_rows();
  }
  parts.front() = components_of(std::move(rows), plan.shape, plan.power, control);
  return parts;
}

}  // namespace amble
