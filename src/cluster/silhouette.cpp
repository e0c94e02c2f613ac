#include "cluster/silhouette.h"

#include <algorithm>

#include "kernels/dense.h"
#include "linalg/row_products.h"

namespace amble {

Matrix community_sums(const Matrix& rows, const Communities& communities) {
  Matrix sums(communities.count, rows.columns());
  for (std::size_t row = 0; row < rows.rows(); ++row)
    kernels::add_scaled(rows.row(row).data(), 1, rows.columns(), sums.row(communities.of_node[row]).data());
  return sums;
}

double silhouette(const Matrix& points, std::span<const std::uint32_t> sample, const Communities& communities,
                  const Matrix& sums) {
  // Smaller distances are rounding error.
  constexpr double kLeastDistance = 1e-3;
  if (communities.count < 2) return 0;
  std::vector<double> sizes(communities.count);
  for (const std::uint32_t community : communities.of_node) ++sizes[community];
  const RowProducts products(sums);
  Array<float> cosines;
  std::vector<const float*> rows;
  double total = 0;
  for (std::size_t first = 0; first < sample.size(); first += RowProducts::kBatch) {
    rows.resize(std::min(RowProducts::kBatch, sample.size() - first));
    for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = points.row(sample[first + row]).data();
    products.of(rows, cosines);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const float* summed = &cosines[row * products.stride()];
      const std::uint32_t own = communities.of_node[sample[first + row]];
      if (sizes[own] == 1) continue;
      const double within = 1 - (summed[own] - 1) / (sizes[own] - 1);
      double between = 2;
      for (std::size_t other = 0; other < sizes.size(); ++other) {
        if (other != own) between = std::min(between, 1 - summed[other] / sizes[other]);
      }
      total += (between - within) / std::max({within, between, kLeastDistance});
    }
  }
  return total / static_cast<double>(sample.size());
}

}  // namespace amble
