#include "methods/auto/memory.h"

#include <algorithm>

#include "linalg/pca.h"
#include "linalg/standardiser.h"
#include "methods/auto/parts.h"
#include "methods/skip_gram.h"

namespace amble {

// Each sum follows one stage of Execution::vectors(), with the parts that the stages before it have left.
std::uint64_t peak_bytes(const Plan& plan, const Sources& sources, const TrainOptions& options) {
  const Graph& graph = sources.graph;
  const std::size_t nodes = graph.node_count();
  const auto tall = [&](std::size_t width) { return TallMatrix::bytes(nodes, width); };
  const auto table = [&](std::size_t dimensions) {
    return nodes * layout_for(dimensions, options, nullptr).stored_width() * sizeof(float);
  };
  const std::size_t width = plan.links.width;
  const auto groups = static_cast<std::size_t>(std::ranges::count_if(
      sources.components.sizes, [](NodeIndex size) { return size >= kLeastCentredComponent; }));

  std::uint64_t held = tall(width);
  std::uint64_t peak = 2 * held + 12 * nodes +
                       std::max(pca_bytes(nodes, width),
                                Standardiser::bytes(groups + RowGroups{sources.kinds}.count(), width, nodes));
  if (plan.refined)
    peak = std::max(peak, held + table(plan.links.shape.dimensions) + sampling_bytes(graph, options));
  std::size_t joined = plan.links.shape.dimensions + plan.popularity.dimensions;
  const auto add_content = [&](const ContentPlan& part, const std::optional<Content>& content) {
    if (part.width == 0) return;
    for (const PartShape shape : {part.shape, part.own, part.neighbours}) {
      held += shape.dimensions > 0 ? tall(part.width) : 0;
      joined += shape.dimensions;
    }
    const std::uint64_t terms = TallMatrix::bytes(content->by_term().row_count(), part.width);
    peak = std::max(peak, held + 2 * tall(part.width) + std::max(terms, pca_bytes(nodes, part.width)));
  };
  add_content(plan.words, sources.words);
  add_content(plan.features, sources.features);
  if (plan.roles.dimensions > 0) {
    held += tall(kernels::padded_width(kRoleDimensions));
    // Its statistics and their ranks take less than the table that comes next.
    peak = std::max(peak, held + table(kRoleDimensions));
    joined += plan.roles.dimensions;
  }
  if (plan.relations.dimensions > 0) {
    held += tall(width);
    peak = std::max(peak, held + Standardiser::bytes(graph.relations.size(), width, nodes));
    joined += plan.relations.dimensions;
  }
  const std::size_t joined_width = kernels::padded_width(joined);
  const std::uint64_t rotation = joined > plan.dimensions ? pca_bytes(nodes, joined_width) : 0;
  peak = std::max(peak, held + tall(kernels::kLineFloats) + table(plan.dimensions) + rotation);
  return peak + thread_scratch_bytes(std::max(joined_width, kernels::padded_width(plan.dimensions)));
}

}  // namespace amble
