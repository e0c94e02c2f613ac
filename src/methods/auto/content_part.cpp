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
  TallMatrix rows = workshop.matrix(width);
  rows.fill_rows([&, stream = workshop.random.stream("content")](std::size_t node, std::span<float> row) {
    workshop.draw(stream, node, row);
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

}  // namespace

std::vector<Part> content_parts(const ContentPlan& plan, const Content& content, const Part& links,
                                const Workshop& workshop) {
  const Control& control = workshop.control;
  std::vector<Part> parts(1);
  TallMatrix rows = starting_content(plan.width, links, workshop);
  Filters filters = workshop.filters();
  for (const Diffusion& diffusion : plan.rounds) {
    whiten_rows_of([&](std::size_t node) { return content.is_held_by(node); }, rows, control);
    content.gather_alike(rows, control);
    workshop.count_work(plan.round_work);
    const bool last = &diffusion == &plan.rounds.back();
    if (last && plan.own.dimensions > 0) parts.push_back(components_of(rows.copy(), plan.own, 1, control));
    if (last && plan.neighbours.dimensions > 0) {
      TallMatrix means = rows.copy();
      means.normalise_rows();
      means.edit_panels(
          [&](Panel& panel, std::size_t /*first_column*/) { filters.average_neighbours(panel); });
      parts.push_back(components_of(std::move(means), plan.neighbours, 1, control));
    }
    // A hub's content reaches many nodes, so it counts for less with each: D^-1/2 A D^-1/2 in place of D⁻¹A.
    rows.edit_rows([&](std::size_t node, std::span<float> row) {
      scale(row, 1 / std::sqrt(static_cast<float>(workshop.sources.transitions.degree(node) + 1)));
    });
    rows.edit_panels([&](Panel& panel, std::size_t /*first_column*/) { filters.apply(diffusion, panel); });
    rows.normalise_rows();
  }
  parts.front() = components_of(std::move(rows), plan.shape, plan.power, control);
  return parts;
}

}  // namespace amble
