// What the tile kernels share. Highway includes this once for each target.

#if defined(AMBLE_KERNELS_TILES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef AMBLE_KERNELS_TILES_INL_H
#undef AMBLE_KERNELS_TILES_INL_H
#else
#define AMBLE_KERNELS_TILES_INL_H
#endif

#include "kernels/block-inl.h"
#include "kernels/tiles.h"

HWY_BEFORE_NAMESPACE();
namespace amble::kernels::HWY_NAMESPACE {

inline constexpr std::size_t kCells = kGroup * kGroup;
/// The largest fixed number, short of 2^15 by more than the rounding errors of a group's tiles add up to.
inline constexpr float kLargestFixed = 32000;
/// Adding this to a float leaves the nearest whole number in its lowest bits.
inline constexpr float kRounder = 0x1.8p23F;

inline constexpr hn::RebindToSigned<Floats> kInts;
using IntVec = hn::Vec<hn::RebindToSigned<Floats>>;
/// Two fixed numbers in each word, of the same columns as in a packed row.
using Pairs = hn::Vec<Words>;

/// The vectors of Pairs in a row. A group holds its rows' first vectors, then their second, and so on.
constexpr std::size_t pair_vectors(std::size_t width) {
  return (width + 2 * kLanes - 1) / (2 * kLanes);
}

HWY_INLINE const float* floats(const Cells& cells) {
  return reinterpret_cast<const float*>(cells.data());
}

HWY_INLINE float* floats(Cells& cells) {
  return reinterpret_cast<float*>(cells.data());
}

/// From two vectors to which kRounder has been added.
HWY_INLINE Pairs paired(Vec first, Vec second) {
  return hn::Or(hn::ShiftLeft<16>(hn::BitCast(kWords, first)),
                hn::And(hn::BitCast(kWords, second), hn::Set(kWords, 0xFFFFU)));
}

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE Vec by_left(const Quad& quad, std::size_t cell) {
  return hn::Set(kFloats, quad[cell % kGroup]);
}

HWY_INLINE Vec by_right(const Quad& quad, std::size_t cell) {
  return hn::Set(kFloats, quad[cell / kGroup]);
}

HWY_INLINE std::int32_t half_of(Pairs pairs, unsigned shift) {
  return static_cast<std::int16_t>(hn::GetLane(pairs) >> shift);
}

HWY_INLINE void add_products(Pairs first, Pairs second, IntVec& sum, IntVec& /*more*/) {
  sum = hn::Set(kInts, hn::GetLane(sum) + half_of(first, 0) * half_of(second, 0) +
                           half_of(first, 16) * half_of(second, 16));
}

HWY_INLINE Pairs add_fractions(Pairs fractions, Pairs values, Pairs sums) {
  const auto sum = [&](unsigned shift) {
    const std::int32_t product = (half_of(fractions, shift) * half_of(values, shift) + 0x4000) >> 15;
    return std::uint32_t{static_cast<std::uint16_t>(half_of(sums, shift) + product)} << shift;
  };
  return hn::Set(kWords, sum(0) | sum(16));
}
#else
inline constexpr hn::Repartition<std::int16_t, Floats> kShorts;

/// For a tile's cells from `cell` on, the numbers of their left rows.
HWY_INLINE Vec by_left(const Quad& quad, std::size_t /*cell*/) {
  return hn::LoadDup128(kFloats, reinterpret_cast<const float*>(&quad));
}

HWY_INLINE Vec by_right(const Quad& quad, std::size_t cell) {
  const auto rights = hn::ShiftRight<2>(hn::Iota(kInts, static_cast<std::int32_t>(cell)));
  return hn::TableLookupLanes(by_left(quad, cell), hn::IndicesFromVec(kFloats, rights));
}

/// Each product goes to some lane of one of the two sums.
HWY_INLINE void add_products(Pairs first, Pairs second, IntVec& sum, IntVec& more) {
  sum = hn::ReorderWidenMulAccumulate(kInts, hn::BitCast(kShorts, first), hn::BitCast(kShorts, second), sum,
                                      more);
}

/// The `fractions` count in units of 2^-15.
HWY_INLINE Pairs add_fractions(Pairs fractions, Pairs values, Pairs sums) {
  const auto products = hn::MulFixedPoint15(hn::BitCast(kShorts, fractions), hn::BitCast(kShorts, values));
  return hn::BitCast(kWords, hn::Add(hn::BitCast(kShorts, sums), products));
}
#endif

/// For a tile's cells from `cell` on, the product of their two rows' units.
HWY_INLINE Vec units_of(const Quad* units, Tile tile, std::size_t cell) {
  return hn::Mul(by_left(units[tile.left], cell), by_right(units[tile.right], cell));
}

/// Spreads the fetching of rows evenly over the steps of a loop.
class Fetcher {
 public:
  Fetcher(Upcoming upcoming, std::size_t steps) : upcoming_(upcoming), steps_(steps) {}
  HWY_INLINE void step() {
    for (owed_ += upcoming_.rows.size(); owed_ >= steps_; owed_ -= steps_) {
      prefetch_row(upcoming_.rows[fetched_++], upcoming_.width);
    }
  }

 private:
  Upcoming upcoming_;
  std::size_t steps_;
  std::size_t owed_ = 0;
  std::size_t fetched_ = 0;
};

}  // namespace amble::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
