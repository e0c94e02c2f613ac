#include "kernels/tiles.h"

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/tiles.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "kernels/block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace amble::kernels::HWY_NAMESPACE {
namespace {

constexpr std::size_t kCells = kGroup * kGroup;

const float* floats(const Cells& cells) {
  return reinterpret_cast<const float*>(cells.data());
}

float* floats(Cells& cells) {
  return reinterpret_cast<float*>(cells.data());
}

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE void store_sums(const Vec* sums, float* to) {
  for (std::size_t at = 0; at < kGroup; ++at) to[at] = hn::GetLane(sums[at]);
}
#else
template <class Tag>
HWY_INLINE void store_folded(Tag tag, hn::Vec<Tag> values, float* to) {
  if constexpr (hn::MaxLanes(Tag()) == kGroup) {
    hn::StoreU(values, tag, to);
  } else {
    const hn::Half<Tag> half;
    store_folded(half, hn::Add(hn::LowerHalf(half, values), hn::UpperHalf(half, values)), to);
  }
}

HWY_INLINE Vec add_interleaved(Vec first, Vec second) {
  return hn::Add(hn::InterleaveLower(kFloats, first, second), hn::InterleaveUpper(kFloats, first, second));
}

// Four horizontal sums for the price of little more than one.
HWY_INLINE void store_sums(const Vec* sums, float* to) {
  store_folded(kFloats, add_interleaved(add_interleaved(sums[0], sums[2]), add_interleaved(sums[1], sums[3])),
               to);
}
#endif

// Scores the four left rows against kBlockVectors right rows.
HWY_INLINE void score_rows(const float* const* left, const float* const* right, std::size_t width,
                           float* to) {
  Vec sums[kBlockVectors][kGroup];  // NOLINT(*-avoid-c-arrays)
  AMBLE_UNROLL for (auto& row : sums) {
    AMBLE_UNROLL for (Vec& sum : row) sum = hn::Zero(kFloats);
  }
  std::size_t column = 0;
  do {
    Vec lefts[kGroup];  // NOLINT(*-avoid-c-arrays)
    AMBLE_UNROLL for (std::size_t at = 0; at < kGroup; ++at) lefts[at] =
        hn::LoadU(kFloats, left[at] + column);
    AMBLE_UNROLL for (std::size_t row = 0; row < kBlockVectors; ++row) {
      const Vec other = hn::LoadU(kFloats, right[row] + column);
      AMBLE_UNROLL for (std::size_t at = 0; at < kGroup; ++at) {
        sums[row][at] = hn::MulAdd(other, lefts[at], sums[row][at]);
      }
    }
    column += kLanes;
  } while (column < width);
  AMBLE_UNROLL for (std::size_t row = 0; row < kBlockVectors; ++row) store_sums(sums[row], to + row * kGroup);
}

// Beyond this a sigmoid is 0 or 1 to all purposes, and its exponential would leave the normal floats.
HWY_INLINE Vec clamped(Vec scores) {
  return hn::Min(hn::Max(scores, hn::Set(kFloats, -30.0F)), hn::Set(kFloats, 30.0F));
}

template <Side Own>
struct GroupGradient {
  std::span<const TileLink> links;
  const Cells* slopes;
  const float* const* other_side;
  std::uint32_t* packed;
  std::size_t words;

  template <std::size_t Vectors>
  HWY_INLINE void run(std::size_t column) const {
    constexpr std::size_t kOwnStep = Own == Side::kLeft ? 1 : kGroup;
    constexpr std::size_t kOtherStep = Own == Side::kLeft ? kGroup : 1;
    Block<Vectors> block;
    for (const TileLink link : links) {
      AMBLE_UNROLL for (std::size_t other = 0; other < kGroup; ++other) {
        const float* slope = floats(slopes[link.tile]) + other * kOtherStep;
        block.add(other_side[link.other_group * kGroup + other] + column, slope[0], slope[kOwnStep],
                  slope[2 * kOwnStep], slope[3 * kOwnStep]);
      }
    }
    AMBLE_UNROLL for (std::size_t row = 0; row < kGroup; ++row) {
      AMBLE_UNROLL for (std::size_t at = 0; at < Vectors; at += 2) {
        store_packed(block.sums[row][at], at + 1 < Vectors ? block.sums[row][at + 1] : hn::Zero(kFloats),
                     packed + row * words + (column + at * kLanes) / 2);
      }
    }
  }
};

template <Side Own>
void side_gradients(std::span<const std::uint32_t> starts, const TileLink* links, const Cells* slopes,
                    Rows other_side, std::size_t width, std::uint32_t* packed, Rows upcoming) {
  const std::size_t groups = starts.size() - 1;
  const std::size_t words = packed_words(width);
  const std::size_t fetches = groups == 0 ? 0 : (upcoming.size() + groups - 1) / groups;
  std::size_t fetched = 0;
  for (std::size_t group = 0; group < groups; ++group) {
    for (const std::size_t end = HWY_MIN(fetched + fetches, upcoming.size()); fetched < end; ++fetched) {
      prefetch_row(upcoming[fetched], width);
    }
    if (group + 2 < groups) prefetch_for_writing(packed + (group + 2) * kGroup * words, kGroup * words);
    for_each_block(width, GroupGradient<Own>{{links + starts[group], links + starts[group + 1]},
                                             slopes,
                                             other_side.data(),
                                             packed + group * kGroup * words,
                                             words});
  }
}

}  // namespace

void score_tiles(Rows left, Rows right, std::span<const Tile> tiles, std::size_t width, Cells* scores) {
  for (const Tile tile : tiles) {
    for (std::size_t row = 0; row < kGroup; row += kBlockVectors) {
      score_rows(&left[tile.left * kGroup], &right[tile.right * kGroup + row], width,
                 floats(*scores) + row * kGroup);
    }
    ++scores;
  }
}

double logistic_loss(std::span<const TileWeights> weights, const Cells* scores) {
  Vec total = hn::Zero(kFloats);
  for (const TileWeights& tile : weights) {
    for (std::size_t cell = 0; cell < kCells; cell += kLanes) {
      const Vec score = clamped(hn::Load(kFloats, floats(*scores) + cell));
      const Vec as_positive = hn::Log1p(kFloats, hn::Exp(kFloats, hn::Neg(score)));
      total = hn::MulAdd(hn::Load(kFloats, floats(tile.positive) + cell), as_positive, total);
      total = hn::MulAdd(hn::Load(kFloats, floats(tile.negative) + cell), hn::Add(as_positive, score), total);
    }
    ++scores;
  }
  return sum_of(total);
}

void logistic_slopes(std::span<const TileWeights> weights, Cells* scores) {
  const Vec one = hn::Set(kFloats, 1.0F);
  for (const TileWeights& tile : weights) {
    for (std::size_t cell = 0; cell < kCells; cell += kLanes) {
      const Vec odds = hn::Exp(kFloats, hn::Neg(clamped(hn::Load(kFloats, floats(*scores) + cell))));
      const Vec pull = hn::MulSub(hn::Load(kFloats, floats(tile.positive) + cell), odds,
                                  hn::Load(kFloats, floats(tile.negative) + cell));
      hn::Store(hn::Div(pull, hn::Add(one, odds)), kFloats, floats(*scores) + cell);
    }
    ++scores;
  }
}

void tile_gradients(Side side, std::span<const std::uint32_t> starts, const TileLink* links,
                    const Cells* slopes, Rows other_side, std::size_t width, std::uint32_t* packed,
                    Rows upcoming) {
  if (side == Side::kLeft) {
    side_gradients<Side::kLeft>(starts, links, slopes, other_side, width, packed, upcoming);
  } else {
    side_gradients<Side::kRight>(starts, links, slopes, other_side, width, packed, upcoming);
  }
}

}  // namespace amble::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amble::kernels {

HWY_EXPORT(score_tiles);
HWY_EXPORT(logistic_loss);
HWY_EXPORT(logistic_slopes);
HWY_EXPORT(tile_gradients);

void score_tiles(Rows left, Rows right, std::span<const Tile> tiles, std::size_t width, Cells* scores) {
  HWY_DYNAMIC_DISPATCH(score_tiles)(left, right, tiles, width, scores);
}

double logistic_loss(std::span<const TileWeights> weights, const Cells* scores) {
  return HWY_DYNAMIC_DISPATCH(logistic_loss)(weights, scores);
}

void logistic_slopes(std::span<const TileWeights> weights, Cells* scores) {
  HWY_DYNAMIC_DISPATCH(logistic_slopes)(weights, scores);
}

void tile_gradients(Side side, std::span<const std::uint32_t> starts, const TileLink* links,
                    const Cells* slopes, Rows other_side, std::size_t width, std::uint32_t* packed,
                    Rows upcoming) {
  HWY_DYNAMIC_DISPATCH(tile_gradients)(side, starts, links, slopes, other_side, width, packed, upcoming);
}

}  // namespace amble::kernels
#endif
