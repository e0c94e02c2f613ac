#include "kernels/tiles.h"

#include <numbers>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/tiles.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "kernels/half-inl.h"
#include "kernels/tiles-inl.h"

HWY_BEFORE_NAMESPACE();
namespace amble::kernels::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE Vec totals_of_four(const Vec* sums, std::size_t first) {
  return sums[first];
}

HWY_INLINE IntVec totals(const IntVec* sums) {
  return sums[0];
}
#else
template <class V>
HWY_INLINE V add_interleaved(V first, V second) {
  const hn::DFromV<V> tag;
  return hn::Add(hn::InterleaveLower(tag, first, second), hn::InterleaveUpper(tag, first, second));
}

// Lane i is the sum of all lanes of sums[i], for as many as a vector has lanes. With a smaller `Count`, it is
// the sum of those lanes of sums[i % Count] that lie in its own stretch of `Count`.
template <std::size_t Count = kLanes, class V>
HWY_INLINE V totals(const V* sums) {
  if constexpr (Count == kGroup) {
    return add_interleaved(add_interleaved(sums[0], sums[2]), add_interleaved(sums[1], sums[3]));
  } else {
    const hn::DFromV<V> tag;
    const V low = totals<Count / 2>(sums);
    const V high = totals<Count / 2>(sums + Count / 2);
    if constexpr (Count == kLanes) {
      return hn::Add(hn::ConcatLowerLower(tag, high, low), hn::ConcatUpperUpper(tag, high, low));
    } else {
      return hn::Add(hn::OddEvenBlocks(high, low), hn::SwapAdjacentBlocks(hn::OddEvenBlocks(low, high)));
    }
  }
}

template <class Tag>
HWY_INLINE auto folded(Tag /*tag*/, hn::Vec<Tag> values) {
  if constexpr (hn::MaxLanes(Tag()) == kGroup) {
    return values;
  } else {
    const hn::Half<Tag> half;
    return folded(half, hn::Add(hn::LowerHalf(half, values), hn::UpperHalf(half, values)));
  }
}

HWY_INLINE auto totals_of_four(const Vec* sums, std::size_t /*first*/) {
  return folded(kFloats, totals<kGroup>(sums));
}
#endif

template <Precision Stored>
HWY_INLINE Vec load_columns(const float* row, std::size_t column) {
  return Stored == Precision::kHalf ? load_half(row, column) : hn::LoadU(kFloats, row + column);
}

template <Precision Stored>
HWY_INLINE void find_units(const float* const* group, std::size_t width, Quad& units) {
  // Even a row of zeros has a unit, and the product of two stays far from the smallest floats.
  constexpr float kLeastSquare = 1e-10F;
  Vec squares[kGroup];  // NOLINT(*-avoid-c-arrays)
  AMBLE_UNROLL for (Vec& square : squares) square = hn::Set(kFloats, kLeastSquare);
  for (std::size_t column = 0; column < width; column += kLanes) {
    AMBLE_UNROLL for (std::size_t row = 0; row < kGroup; ++row) {
      const Vec values = load_columns<Stored>(group[row], column);
      squares[row] = hn::MulAdd(values, values, squares[row]);
    }
  }
  constexpr hn::CappedTag<float, kGroup> kQuad;
  for (std::size_t row = 0; row < kGroup; row += hn::MaxLanes(kQuad)) {
    hn::StoreU(hn::Mul(hn::Sqrt(totals_of_four(squares, row)), hn::Set(kQuad, 1 / kLargestFixed)), kQuad,
               reinterpret_cast<float*>(&units) + row);
  }
}

template <Precision Stored>
HWY_INLINE void fix_group(const float* const* group, std::size_t width, Quad units, std::uint32_t* words) {
  const Quad inverses = 1 / units;
  const Vec rounder = hn::Set(kFloats, kRounder);
  AMBLE_UNROLL for (std::size_t row = 0; row < kGroup; ++row) {
    const Vec inverse = hn::Set(kFloats, inverses[row]);
    const float* values = group[row];
    std::uint32_t* to = words + row * kLanes;
    std::size_t column = 0;
    for (; column + 2 * kLanes <= width; column += 2 * kLanes, to += kGroup * kLanes) {
      hn::Store(paired(hn::MulAdd(load_columns<Stored>(values, column), inverse, rounder),
                       hn::MulAdd(load_columns<Stored>(values, column + kLanes), inverse, rounder)),
                kWords, to);
    }
    if (column == width) continue;
    hn::Store(paired(hn::MulAdd(load_columns<Stored>(values, column), inverse, rounder), rounder), kWords,
              to);
  }
}

template <Precision Stored>
void fix_stored(Rows rows, FixedRows fixed) {
  const std::size_t groups = fixed.units.size();
  const std::size_t stride = kGroup * packed_words(fixed.width);
  // A group's units are worked out while the one before is written.
  for (std::size_t group = 0; group <= groups; ++group) {
    if (group < groups) find_units<Stored>(&rows[group * kGroup], fixed.width, fixed.units[group]);
    if (group == 0) continue;
    fix_group<Stored>(&rows[(group - 1) * kGroup], fixed.width, fixed.units[group - 1],
                      fixed.words + (group - 1) * stride);
  }
}

// The dot products of one vector of a tile's cells, from `cell` on.
class CellSums {
 public:
  HWY_INLINE CellSums() {
    AMBLE_UNROLL for (std::size_t at = 0; at < kLanes; ++at) sums_[at] = more_[at] = hn::Zero(kInts);
  }
  HWY_INLINE void add(const std::uint32_t* left, const std::uint32_t* right, std::size_t cell) {
    AMBLE_UNROLL for (std::size_t at = 0; at < kLanes; ++at) {
      add_products(hn::Load(kWords, left + (cell + at) % kGroup * kLanes),
                   hn::Load(kWords, right + (cell + at) / kGroup * kLanes), sums_[at], more_[at]);
    }
  }
  HWY_INLINE Vec finish() {
    AMBLE_UNROLL for (std::size_t at = 0; at < kLanes; ++at) sums_[at] = hn::Add(sums_[at], more_[at]);
    return hn::ConvertTo(kFloats, totals(sums_));
  }

 private:
  IntVec sums_[kLanes];  // NOLINT(*-avoid-c-arrays)
  IntVec more_[kLanes];  // NOLINT(*-avoid-c-arrays)
};

// Beyond this a sigmoid is 0 or 1 to all purposes, and products with it would leave the normal floats.
HWY_INLINE Vec clamped(Vec scores) {
  return hn::Min(hn::Max(scores, hn::Set(kFloats, -30.0F)), hn::Set(kFloats, 30.0F));
}

// e^-x for a clamped x, to about the precision of the scores: 2 to a whole power, times a cubic in the rest.
HWY_INLINE Vec rough_odds(Vec scores) {
  const Vec power = hn::Mul(scores, hn::Set(kFloats, -std::numbers::log2e_v<float>));
  const Vec whole = hn::Add(power, hn::Set(kFloats, kRounder));
  const Vec rest = hn::Sub(power, hn::Sub(whole, hn::Set(kFloats, kRounder)));
  Vec cubic = hn::MulAdd(rest, hn::Set(kFloats, 0.0550089F), hn::Set(kFloats, 0.2422110F));
  cubic = hn::MulAdd(rest, hn::MulAdd(rest, cubic, hn::Set(kFloats, 0.6932829F)), hn::Set(kFloats, 1));
  return hn::BitCast(kFloats,
                     hn::Add(hn::BitCast(kWords, cubic), hn::ShiftLeft<23>(hn::BitCast(kWords, whole))));
}

}  // namespace

void fix_rows(Rows rows, Precision precision, const FixedRows& fixed) {
  if (precision == Precision::kHalf) return fix_stored<Precision::kHalf>(rows, fixed);
  fix_stored<Precision::kFull>(rows, fixed);
}

void score_tiles(const FixedRows& rows, std::span<const Tile> tiles, Cells* scores, Upcoming upcoming) {
  constexpr std::size_t kStep = kGroup * kLanes;
  const std::size_t stride = kGroup * packed_words(rows.width);
  const std::size_t end = pair_vectors(rows.width) * kStep;
  Fetcher fetcher(upcoming, tiles.size());
  for (const Tile tile : tiles) {
    fetcher.step();
    const std::uint32_t* left = rows.words + tile.left * stride;
    const std::uint32_t* right = rows.words + tile.right * stride;
    AMBLE_UNROLL for (std::size_t cell = 0; cell < kCells; cell += kLanes) {
      CellSums sums;
      sums.add(left, right, cell);
      for (std::size_t word = kStep; word < end; word += kStep) sums.add(left + word, right + word, cell);
      hn::Store(hn::Mul(sums.finish(), units_of(rows.units.data(), tile, cell)), kFloats,
                floats(*scores) + cell);
    }
    ++scores;
  }
}

double logistic_loss(std::span<const TileWeights> weights, const Cells* scores, float offset) {
  Vec total = hn::Zero(kFloats);
  for (const TileWeights& tile : weights) {
    for (std::size_t cell = 0; cell < kCells; cell += kLanes) {
      const Vec score = clamped(hn::Sub(hn::Load(kFloats, floats(*scores) + cell), hn::Set(kFloats, offset)));
      const Vec as_positive = hn::Log1p(kFloats, hn::Exp(kFloats, hn::Neg(score)));
      total = hn::MulAdd(hn::Load(kFloats, floats(tile.positive) + cell), as_positive, total);
      total = hn::MulAdd(hn::Load(kFloats, floats(tile.negative) + cell), hn::Add(as_positive, score), total);
    }
    ++scores;
  }
  return sum_of(total);
}

void logistic_slopes(std::span<const TileWeights> weights, Cells* scores, float offset) {
  const Vec one = hn::Set(kFloats, 1.0F);
  for (const TileWeights& tile : weights) {
    for (std::size_t cell = 0; cell < kCells; cell += kLanes) {
      const Vec odds =
          rough_odds(clamped(hn::Sub(hn::Load(kFloats, floats(*scores) + cell), hn::Set(kFloats, offset))));
      const Vec pull = hn::MulSub(hn::Load(kFloats, floats(tile.positive) + cell), odds,
                                  hn::Load(kFloats, floats(tile.negative) + cell));
      hn::Store(hn::Div(pull, hn::Add(one, odds)), kFloats, floats(*scores) + cell);
    }
    ++scores;
  }
}

}  // namespace amble::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amble::kernels {

HWY_EXPORT(fix_rows);
HWY_EXPORT(score_tiles);
HWY_EXPORT(logistic_loss);
HWY_EXPORT(logistic_slopes);

void fix_rows(Rows rows, Precision precision, const FixedRows& fixed) {
  HWY_DYNAMIC_DISPATCH(fix_rows)(rows, precision, fixed);
}

void score_tiles(const FixedRows& rows, std::span<const Tile> tiles, Cells* scores, Upcoming upcoming) {
  HWY_DYNAMIC_DISPATCH(score_tiles)(rows, tiles, scores, upcoming);
}

double logistic_loss(std::span<const TileWeights> weights, const Cells* scores, float offset) {
  return HWY_DYNAMIC_DISPATCH(logistic_loss)(weights, scores, offset);
}

void logistic_slopes(std::span<const TileWeights> weights, Cells* scores, float offset) {
  HWY_DYNAMIC_DISPATCH(logistic_slopes)(weights, scores, offset);
}

}  // namespace amble::kernels
#endif
