#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "kernels/half.h"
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

/// The words of a packed row: 16 bits a column, in an order that only the kernels know.
constexpr std::size_t packed_words(std::size_t width) {
  return padded_width(width / 2);
}

/// Copies of rows in 16-bit integers, of which a processor multiplies twice as many at a time as of floats.
/// Each row has its own unit, a 32,000th of its length, so nothing overflows and short rows lose no digits.
struct FixedRows {
  std::size_t width;
  /// packed_words(width) for each row.
  std::uint32_t* words;
  /// One for each group.
  std::span<Quad> units;
};

void fix_rows(Rows rows, Precision precision, const FixedRows& fixed);

/// The dot product of every pair.
void score_tiles(const FixedRows& rows, std::span<const Tile> tiles, Cells* scores, Upcoming upcoming = {});

double logistic_loss(std::span<const TileWeights> weights, const Cells* scores, float offset = 0);

/// Replaces each score by the negated derivative of its pair's cost.
void logistic_slopes(std::span<const TileWeights> weights, Cells* scores, float offset = 0);

/// A row's gradient is summed in 16 bits, which would leave too few for each of more tiles.
inline constexpr std::size_t kMostTilesOfGroup = 128;

/// Writes the descent direction of every row as a packed row, and uses up the slopes. Those of a group with
/// itself are symmetric.
void tile_gradients(const FixedRows& rows, std::span<const Tile> tiles, Cells* slopes, std::uint32_t* packed,
                    Upcoming upcoming = {});

}  // namespace amble::kernels
