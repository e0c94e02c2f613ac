#include "train/node_tables.h"

#include <algorithm>

#include "base/threads.h"
#include "kernels/simd.h"

namespace amble {

std::vector<bool> linked_nodes(const Graph& graph) {
  std::vector<bool> linked(graph.node_count());
  for (NodeIndex node = 0; node < graph.node_count(); ++node) linked[node] = graph.degree(node) > 0;
  if (graph.directed) {
    for (const NodeIndex target : graph.targets) linked[target] = true;
  }
  return linked;
}

Matrix& node_table(Run& run, const std::string& name, std::size_t dimensions,
                   const std::vector<bool>& trained, std::size_t first_column) {
  const Random streams = run.random(name);
  const float spread = 2 / static_cast<float>(dimensions);
  return run.table(name, trained.size(), kernels::padded_width(dimensions), [&](Matrix& table) {
    parallel_blocks(table.rows(), 4096, [&](std::size_t begin, std::size_t end) {
      for (std::size_t node = begin; node < end; ++node) {
        const std::span<float> row = table.row(node).first(dimensions);
        if (run.start() != nullptr && !is_zero(run.start()->row(node))) {
          std::ranges::copy(run.start()->row(node).subspan(first_column, dimensions), row.begin());
        } else if (trained[node]) {
          Random random = streams.stream(node);
          for (float& value : row) value = (random.unit() - 0.5F) * spread;
        }
      }
    });
  });
}

}  // namespace amble
