#pragma once

#include <span>

#include "amble/matrix.h"
#include "cluster/louvain.h"

namespace amble {

/// For each community, the sum of its nodes' rows.
Matrix community_sums(const Matrix& rows, const Communities& communities);

/// The mean silhouette (Rousseeuw 1987) of the points in `sample`: from -1 to 1, and 0 for one community.
/// With a the mean distance from a point to the others of its community, and b that to the nearest other
/// community, it is (b - a) / max(a, b). The points are unit vectors and the distance is 1 - cosine, so
/// community_sums() give each mean in one product.
double silhouette(const Matrix& points, std::span<const std::uint32_t> sample, const Communities& communities,
                  const Matrix& sums);

}  // namespace amble
