#include "algebra/low_pass.h"

#include <cmath>
#include <utility>

#include "algebra/graph_matrices.h"
#include "kernels/dense.h"

namespace amble {
namespace {

constexpr float kHighestDamped = 0.175F;

}  // namespace

// Chebyshev's, which of all that stay small on the eigenvalues up to kHighestDamped grows fastest beyond.
void low_pass(const Graph& graph, int steps, CoarseMatrix& matrix, const Control& control) {
  const SparseMatrix links = normalised_adjacency(graph);
  matrix.change_rows([&](std::size_t node, std::span<float> row) {
    const float square = kernels::dot(row.data(), row.data(), row.size());
    const float factor = square > 1e-30F ? 1 / std::sqrt(square * links.values(node).back()) : 0;
    for (float& value : row) value *= factor;
  });
  // x -> slope * x + shift takes the damped eigenvalues to [-1, 1].
  const float slope = 2 / (1 + kHighestDamped);
  const float shift = slope - 1;
  CoarseMatrix before(matrix.rows(), matrix.columns());
  for (int step = 0; step < steps; ++step) {
    const float twice = step == 0 ? 1 : 2;
    links.multiply(matrix, control, [&](std::size_t first, std::span<float> rows) {
      kernels::blend_coarse(twice * slope, matrix.row(first), twice * shift, rows);
      if (step > 0) kernels::blend_coarse(1, before.row(first), -1, rows);
      before.write(first, rows);
    });
    std::swap(matrix, before);
  }
}

}  // namespace amble
