#include "amble/drift.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "amble/error.h"
#include "base/reported_loop.h"
#include "base/threads.h"
#include "graph/id_lookup.h"
#include "linalg/alignment.h"
#include "linalg/normalise.h"
#include "model/result_table.h"

namespace amble {
namespace {

/// `turned` is at least as long as `earlier`.
float distance(std::span<const float> earlier, std::span<const float> turned, std::span<float> scratch) {
  const std::span<float> first = scratch.first(turned.size());
  const std::span<float> second = scratch.last(turned.size());
  if (normalise(earlier, first) != normalise(turned, second)) return 1;
  // Half the squared distance, which keeps its digits where the cosine is near 1.
  kernels::add_scaled(first.data(), -1, second.size(), second.data());
  return std::min(kernels::dot(second.data(), second.data(), second.size()) / 2, 2.0F);
}

/// `rows` has each later node's row in `earlier`, or kNoNode.
Alignment aligned(const Matrix& earlier, const Matrix& later, std::span<const NodeIndex> rows,
                  const Control& control) {
  Alignment alignment(later.rows(), std::max(earlier.columns(), later.columns()));
  for (std::size_t node = 0; node < rows.size(); ++node) {
    if (rows[node] != kNoNode && !is_zero(later.row(node)))
      alignment.add_target(node, earlier.row(rows[node]));
  }
  const auto placed = [](const Matrix& vectors) {
    std::size_t count = 0;
    for (std::size_t row = 0; row < vectors.rows(); ++row) count += is_zero(vectors.row(row)) ? 0 : 1;
    return std::max<std::size_t>(count, 1);
  };
  const std::size_t needed = alignment.targets_needed(std::min(placed(earlier), placed(later)));
  if (alignment.target_count() < needed) {
    throw InputError(fmt::format(
        "the two models share too few nodes to be aligned: {} with a vector, where it takes {}. Check that "
        "they spell their ids alike.",
        alignment.target_count(), needed));
  }
  alignment.fit(RowSource::of(later), control);
  return alignment;
}

}  // namespace

std::vector<NodeDrift> drift(const Model& earlier, const Model& later, const Control& control) {
  std::vector<NodeDrift> drifts(later.vectors.rows());
  announce("aligning", control);
  with_threads(control, [&] {
    const std::vector<NodeIndex> rows = positions_in(earlier.graph->ids, later.graph->ids);
    const Alignment alignment = aligned(earlier.vectors, later.vectors, rows, control);
    const RowSource turned = alignment.turned(RowSource::of(later.vectors), control);
    const std::size_t columns = turned.columns;
    turned.for_each_block([&](std::size_t first, std::span<const float> values) {
      parallel_blocks(values.size() / columns, rows_in_task(columns),
                      [&](std::size_t begin, std::size_t end) {
                        std::vector<float> scratch(2 * columns);
                        for (std::size_t row = begin; row < end; ++row) {
                          const auto node = static_cast<NodeIndex>(first + row);
                          if (rows[node] == kNoNode) continue;
                          drifts[node] = {node, distance(earlier.vectors.row(rows[node]),
                                                         values.subspan(row * columns, columns), scratch)};
                        }
                      });
    });
  });
  std::erase_if(drifts, [](const NodeDrift& one) { return one.node == kNoNode; });
  std::ranges::stable_sort(drifts, std::greater(), &NodeDrift::drift);
  return drifts;
}

void save_drift(const Graph& graph, const std::vector<NodeDrift>& drifts, const std::filesystem::path& path,
                const Control& control) {
  constexpr std::array<std::string_view, 2> kHeader = {"node", "drift"};
  save_results(path, kHeader, drifts.size(), 1, control, [&](std::size_t index, ResultRows& rows) {
    rows.start(graph.ids[drifts[index].node]);
    rows.add(drifts[index].drift);
    rows.end();
  });
}

}  // namespace amble
