#include "methods/auto/memory.h"

#include <algorithm>

#include "base/memory.h"
#include "linalg/pca.h"
#include "linalg/standardiser.h"
#include "methods/auto/parts.h"
#include "methods/skip_gram.h"

namespace amble {

// Each sum follows one stage of Execution::vectors(), with the parts that the stages before it have left.
Footprint footprint(const Plan& plan, const Sources& sources, const TrainOptions& options,
                    Collective* ranks) {
  const Graph& graph = sources.graph;
  const std::size_t nodes = graph.node_count();
  const auto panel_of = [&](std::size_t rows, std::size_t width) {
    return allocated_size(TallMatrix::bytes(rows, TallMatrix::panel_width(nodes, width, ranks)));
  };
  const auto tall = [&](std::size_t width) { return TallMatrix::bytes(nodes, width, ranks); };
  const std::size_t width = plan.links.width;
  const auto groups = static_cast<std::size_t>(std::ranges::count_if(
      sources.components.sizes, [](NodeIndex size) { return size >= kLeastCentredComponent; }));

  std::uint64_t held = tall(width);
  std::uint64_t peak = held + panel_of(nodes, width) + 2 * nodes +
                       std::max(pca_bytes(nodes, width),
                                Standardiser::bytes(groups + RowGroups{sources.kinds}.count(), width, nodes));
  if (plan.refined) {
    const std::uint64_t table = table_bytes(nodes, layout_for(plan.links.shape.dimensions, options, ranks));
    peak = std::max(peak, held + table + sampling_bytes(graph, options));
  }
  std::size_t joined = plan.links.shape.dimensions + plan.popularity.dimensions;
  const auto add_content = [&](const ContentPlan& part, const std::optional<Content>& content) {
    if (part.width == 0) return;
    for (const PartShape shape : {part.shape, part.own, part.neighbours}) {
      held += shape.dimensions > 0 ? tall(part.width) : 0;
      joined += shape.dimensions;
    }
    const std::uint64_t terms = panel_of(content->by_term().row_count(), part.width);
    peak = std::max(peak,
                    held + 2 * panel_of(nodes, part.width) + std::max(terms, pca_bytes(nodes, part.width)));
  };
  add_content(plan.words, sources.words);
  add_content(plan.features, sources.features);
  if (plan.roles.dimensions > 0) {
    held += tall(kernels::padded_width(kRoleDimensions));
    // Its statistics and their ranks take less than a table of its size.
    peak = std::max(peak, held + table_bytes(nodes, {kRoleDimensions}));
    joined += plan.roles.dimensions;
  }
  if (plan.relations.dimensions > 0) {
    held += tall(width);
    peak = std::max(
        peak, held + panel_of(nodes, width) + Standardiser::bytes(graph.relations.size(), width, nodes));
    joined += plan.relations.dimensions;
  }
  held += tall(kernels::kLineFloats);
  const std::size_t joined_width = kernels::padded_width(joined);
  peak = std::max(peak, held + (joined > plan.dimensions ? pca_bytes(nodes, joined_width) : 0));
  const std::uint64_t scratch =
      thread_scratch_bytes(std::max(joined_width, kernels::padded_width(plan.dimensions)));
  return {held + scratch, peak - held};
}

}  // namespace amble
