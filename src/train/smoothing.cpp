#include "train/smoothing.h"

#include <algorithm>
#include <cmath>
#include <numeric>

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

// The mean and the spread of each node type's rows.
class Standardiser {
 public:
  Standardiser(const Graph& graph, const Matrix& table)
      : means_(std::max<std::size_t>(1, graph.type_names.size()), table.columns()), scales_(means_.rows()) {
    std::vector<std::vector<double>> sums(means_.rows(), std::vector<double>(table.columns()));
    std::vector<double> squares(means_.rows());
    std::vector<double> counts(means_.rows());
    for (NodeIndex node = 0; node < graph.node_count(); ++node) {
      const std::span<const float> row = table.row(node);
      if (is_zero(row)) continue;
      const TypeIndex type = graph.type(node);
      std::ranges::transform(sums[type], row, sums[type].begin(), std::plus());
      squares[type] += kernels::dot(row.data(), row.data(), row.size());
      ++counts[type];
    }
    for (std::size_t type = 0; type < means_.rows(); ++type) {
      if (counts[type] == 0) continue;
      const double square = squares[type] / counts[type];
      const double spread =
          square - std::inner_product(sums[type].begin(), sums[type].end(), sums[type].begin(), 0.0) /
                       (counts[type] * counts[type]);
      // Centring one or two rows, or rows that are all alike, would leave nothing of them.
      const bool centred = counts[type] > 2 && spread > 1e-6 * square;
      scales_[type] = static_cast<float>(1 / std::sqrt(std::max(centred ? spread : square, 1e-30)));
      if (!centred) continue;
      std::ranges::transform(sums[type], means_.row(type).begin(),
                             [&](double sum) { return static_cast<float>(sum / counts[type]); });
    }
  }

  void add(std::span<const float> row, TypeIndex type, std::span<float> to) const {
    if (is_zero(row)) return;
    const std::span<const float> mean = means_.row(type);
    const float scale = scales_[type];
    for (std::size_t column = 0; column < row.size(); ++column)
      to[column] += (row[column] - mean[column]) * scale;
  }

 private:
  Matrix means_;
  std::vector<float> scales_;
};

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
  const Standardiser own(graph, table);
  const Standardiser around(graph, result);
  parallel_blocks(graph.node_count(), kBlock, [&](std::size_t begin, std::size_t end) {
    std::vector<float> sum(table.columns());
    for (auto node = static_cast<NodeIndex>(begin); node < end; ++node) {
      std::ranges::fill(sum, 0.0F);
      own.add(table.row(node), graph.type(node), sum);
      around.add(result.row(node), graph.type(node), sum);
      std::ranges::copy(sum, result.row(node).begin());
    }
  });
  return result;
}

}  // namespace amble
