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

// Spreads the fetching of rows evenly over the steps of a loop.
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

struct GroupGradient {
  std::span<const TileLink> as_left;
  std::span<const TileLink> as_right;
  const Cells* slopes;
  const float* const* rows;
  std::uint32_t* packed;
  std::size_t words;

  // The steps are those between the slopes of the group's own rows, and of the other group's.
  template <std::size_t OwnStep, std::size_t OtherStep, std::size_t Vectors>
  HWY_INLINE void add(std::span<const TileLink> links, std::size_t column, Block<Vectors>& block) const {
    for (const TileLink link : links) {
      AMBLE_UNROLL for (std::size_t other = 0; other < kGroup; ++other) {
        const float* slope = floats(slopes[link.tile]) + other * OtherStep;
        block.add(rows[link.other_group * kGroup + other] + column, slope[0], slope[OwnStep],
                  slope[2 * OwnStep], slope[3 * OwnStep]);
      }
    }
  }

  template <std::size_t Vectors>
  HWY_INLINE void run(std::size_t column) const {
    Block<Vectors> block;
    add<1, kGroup>(as_left, column, block);
    add<kGroup, 1>(as_right, column, block);
    AMBLE_UNROLL for (std::size_t row = 0; row < kGroup; ++row) {
      AMBLE_UNROLL for (std::size_t at = 0; at < Vectors; at += 2) {
        store_packed(block.sums[row][at], at + 1 < Vectors ? block.sums[row][at + 1] : hn::Zero(kFloats),
                     packed + row * words + (column + at * kLanes) / 2);
      }
    }
  }
};

}  // namespace

void score_tiles(Rows rows, std::span<const Tile> tiles, std::size_t width, Cells* scores,
                 Upcoming upcoming) {
  Fetcher fetcher(upcoming, tiles.size());
  for (const Tile tile : tiles) {
    fetcher.step();
    for (std::size_t row = 0; row < kGroup; row += kBlockVectors) {
      score_rows(&rows[tile.left * kGroup], &rows[tile.right * kGroup + row], width,
                 floats(*scores) + row * kGroup);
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
      const Vec odds = hn::Exp(
          kFloats,
          hn::Neg(clamped(hn::Sub(hn::Load(kFloats, floats(*scores) + cell), hn::Set(kFloats, offset)))));
      const Vec pull = hn::MulSub(hn::Load(kFloats, floats(tile.positive) + cell), odds,
                                  hn::Load(kFloats, floats(tile.negative) + cell));
      hn::Store(hn::Div(pull, hn::Add(one, odds)), kFloats, floats(*scores) + cell);
    }
    ++scores;
  }
}

void tile_gradients(Rows rows, std::span<const std::uint32_t> starts, const TileLink* links,
                    const Cells* slopes, std::size_t width, std::uint32_t* packed, Upcoming upcoming) {
  const std::size_t groups = rows.size() / kGroup;
  const std::size_t words = packed_words(width);
  Fetcher fetcher(upcoming, groups);
  for (std::size_t group = 0; group < groups; ++group) {
    fetcher.step();
    if (group + 2 < groups) prefetch_for_writing(packed + (group + 2) * kGroup * words, kGroup * words);
    const std::uint32_t* own = &starts[2 * group];
    for_each_block(width, GroupGradient{{links + own[0], links + own[1]},
                                        {links + own[1], links + own[2]},
                                        slopes,
                                        rows.data(),
                                        packed + group * kGroup * words,
                                        words});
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

void score_tiles(Rows rows, std::span<const Tile> tiles, std::size_t width, Cells* scores,
                 Upcoming upcoming) {
  HWY_DYNAMIC_DISPATCH(score_tiles)(rows, tiles, width, scores, upcoming);
}

double logistic_loss(std::span<const TileWeights> weights, const Cells* scores, float offset) {
  return HWY_DYNAMIC_DISPATCH(logistic_loss)(weights, scores, offset);
}

void logistic_slopes(std::span<const TileWeights> weights, Cells* scores, float offset) {
  HWY_DYNAMIC_DISPATCH(logistic_slopes)(weights, scores, offset);
}

void tile_gradients(Rows rows, std::span<const std::uint32_t> starts, const TileLink* links,
                    const Cells* slopes, std::size_t width, std::uint32_t* packed, Upcoming upcoming) {
  HWY_DYNAMIC_DISPATCH(tile_gradients)(rows, starts, links, slopes, width, packed, upcoming);
}

}  // namespace amble::kernels
#endif
