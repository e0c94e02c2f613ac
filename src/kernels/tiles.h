#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "kernels/simd.h"

/// Skip-gram and its kin as small matrix products. Rows come in groups of four, and a tile is the sixteen
/// pairs between one group of left rows (the vectors being learnt) and one of right rows (what they predict).
namespace amble::kernels {

inline constexpr std::size_t kGroup = 4;

/// One number for each left row of a group.
using Quad = float __attribute__((vector_size(kGroup * sizeof(float))));

/// One number for each pair of a tile: cells[right][left].
struct alignas(64) Cells : std::array<Quad, kGroup> {};

struct Tile {
  std::uint32_t left;
  std::uint32_t right;
};

/// A pair with score s costs -positive * log sigmoid(s) - negative * log sigmoid(-s).
struct TileWeights {
  Cells positive;
  Cells negative;
};

using Rows = std::span<const float* const>;

/// The dot product of every pair.
void score_tiles(Rows left, Rows right, std::span<const Tile> tiles, std::size_t width, Cells* scores);

double logistic_loss(std::span<const TileWeights> weights, const Cells* scores);

/// Replaces each score by the negated derivative of its pair's cost.
void logistic_slopes(std::span<const TileWeights> weights, Cells* scores);

enum class Side : std::uint8_t { kLeft, kRight };

/// A tile as one of its groups sees it.
struct TileLink {
  std::uint32_t tile;
  std::uint32_t other_group;
};

/// The words of a packed row: 16 bits a column, in an order that only the kernels know.
constexpr std::size_t packed_words(std::size_t width) {
  return padded_width(width / 2);
}

/// Writes the descent direction of every row of one side as a packed row. Group g's tiles are
/// links[starts[g], starts[g + 1]). Meanwhile it prefetches the rows that the caller will need next.
void tile_gradients(Side side, std::span<const std::uint32_t> starts, const TileLink* links,
                    const Cells* slopes, Rows other_side, std::size_t width, std::uint32_t* packed,
                    Rows upcoming);

}  // namespace amble::kernels
