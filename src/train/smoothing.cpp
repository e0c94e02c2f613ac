#include "train/smoothing.h"

#include <algorithm>

#include "algebra/standardiser.h"
#include "base/threads.h"
#include "kernels/dense.h"

namespace amble {
namespace {

constexpr std::size_t kBlock = 1024;

// Each node takes the mean of its neighbours. One with no way out stays where it is.
void step(const Graph& graph, std::span<const float> arc_weights, const Matrix& from, Matrix& to,
          const Control& control) {
  parallel_blocks(graph.node_count(), kBlock, [&](std::size_t begin, std::size_t end) {
    control.throw_if_cancelled();
    const ArcIndex first = graph.offsets[begin];
    std::vector<std::uint64_t> offsets = {0};
    std::vector<float> shares(graph.offsets[end] - first);
    const auto weight = [&](ArcIndex arc) { return arc_weights.empty() ? 1.0 : double{arc_weights[arc]}; };
    for (std::size_t node = begin; node < end; ++node) {
      double total = 0;
      for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) total += weight(arc);
      for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
        shares[arc - first] = static_cast<float>(weight(arc) / total);
      }
      offsets.push_back(graph.offsets[node + 1] - first);
    }
    kernels::multiply_sparse({offsets, graph.targets.data() + first, shares.data()}, from.data(),
                             from.columns(), to.row(begin).data());
    for (auto node = static_cast<NodeIndex>(begin); node < end; ++node) {
      if (graph.degree(node) == 0) std::ranges::copy(from.row(node), to.row(node).begin());
    }
  });
}

}  // namespace

Matrix smoothed(const Graph& graph, std::span<const float> arc_weights, const Matrix& table,
                std::size_t steps, const Control& control) {
  Matrix result(table.rows(), table.columns());
  step(graph, arc_weights, table, result, control);
  if (steps > 1) {
    Matrix next(table.rows(), table.columns());
    for (std::size_t taken = 1; taken < steps; ++taken) {
      step(graph, arc_weights, result, next, control);
      std::swap(result, next);
    }
  }
  const Array<TypeIndex> kinds = node_kinds(graph);
  const Standardiser own(table, kinds);
  const Standardiser around(result, kinds);
  parallel_blocks(graph.node_count(), kBlock, [&](std::size_t begin, std::size_t end) {
    std::vector<float> sum(table.columns());
    for (auto node = static_cast<NodeIndex>(begin); node < end; ++node) {
      std::ranges::fill(sum, 0.0F);
      own.add(table.row(node), kind_of(kinds, node), 1, sum);
      around.add(result.row(node), kind_of(kinds, node), 1, sum);
      // In a star, a node's row and its neighbours' mean can be opposites, which leave only rounding error.
      if (kernels::dot(sum.data(), sum.data(), sum.size()) < 1e-10F) {
        own.add(table.row(node), kind_of(kinds, node), 1, sum);
      }
      std::ranges::copy(sum, result.row(node).begin());
    }
  });
  return result;
}

}  // namespace amble
