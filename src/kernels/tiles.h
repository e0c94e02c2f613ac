#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "kernels/simd.h"

/// Skip-gram and its kin as small matrix products. Rows come in groups of four, and a tile is the sixteen
/// pairs between one group, its left, and another or the same, its right.
namespace amble::kernels {

inline constexpr std::size_t kGroup = 4;

/// One number for each left row of a group.
using Quad = float __attribute__((vector_size(kGroup * sizeof(float))));

/// One number for each pair of a tile: cells[right][left].
struct alignas(64) Cells : std::array<Quad, kGroup> {
  Cells transposed() const {
    const auto column = [&](std::size_t at) {
      return Quad{(*this)[0][at], (*this)[1][at], (*this)[2][at], (*this)[3][at]};
    };
    return {{column(0), column(1), column(2), column(3)}};
  }
};

struct Tile {
  std::uint32_t left;
  std::uint32_t right;
};

/// A pair whose score less the offset is s costs -positive * log sigmoid(s) - negative * log sigmoid(-s).
struct TileWeights {
  Cells positive;
  Cells negative;
};

using Rows = std::span<const float* const>;

/// Rows of `width` floats that a kernel fetches from memory while it works, since its caller needs them next.
struct Upcoming {
  Rows rows;
  std::size_t width = 0;

  void fetch() const {
    for (const float* row : rows) prefetch_row(row, width);
  }
  /// For the scores and for the gradients, which take twice as long.
  std::array<Upcoming, 2> split() const {
    return {Upcoming{rows.first(rows.size() / 3), width}, Upcoming{rows.subspan(rows.size() / 3), width}};
  }
};

/// The dot product of every pair.
void score_tiles(Rows rows, std::span<const Tile> tiles, std::size_t width, Cells* scores,
                 Upcoming upcoming = {});

double logistic_loss(std::span<const TileWeights> weights, const Cells* scores, float offset = 0);

/// Replaces each score by the negated derivative of its pair's cost.
void logistic_slopes(std::span<const TileWeights> weights, Cells* scores, float offset = 0);

/// A tile as one of its groups sees it.
struct TileLink {
  std::uint32_t tile;
  std::uint32_t other_group;
};

/// The words of a packed row: 16 bits a column, in an order that only the kernels know.
constexpr std::size_t packed_words(std::size_t width) {
  return padded_width(width / 2);
}

/// Writes the descent direction of every row as a packed row. Group g is on the left of the tiles
/// links[starts[2g], starts[2g + 1]), and on the right of those from there to starts[2g + 2].
void tile_gradients(Rows rows, std::span<const std::uint32_t> starts, const TileLink* links,
                    const Cells* slopes, std::size_t width, std::uint32_t* packed, Upcoming upcoming = {});

}  // namespace amble::kernels
