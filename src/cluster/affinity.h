#pragma once

#include <span>

#include "amble/model.h"
#include "linalg/sparse_matrix.h"

namespace amble {

inline constexpr std::size_t kAffinityNeighbours = 15;

/// Symmetric weights among two or more members: each is tied to its nearest by cosine, and to those that it
/// has links with. A link counts as far as its ends' vectors agree, so links between unlike nodes do no
/// harm; if all agreed fully, the links would weigh at most as much as the other ties.
/// The `members` ascend, and `units` has their unit vectors. For use inside with_threads().
SparseMatrix affinities(const Model& model, std::span<const NodeIndex> members, const Matrix& units,
                        const Control& control);

}  // namespace amble
