// A row's gradient is the sum of the rows that it meets, each times a slope. Here those rows are fixed
// numbers and the slopes are fractions of their own total, so that the sum fits in 16 bits.

#include <numeric>
#include <vector>

#include "kernels/targets.h"
#include "kernels/tiles.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/tile_gradients.cpp"
#include <hwy/foreach_target.h>

#include "kernels/tiles-inl.h"

HWY_BEFORE_NAMESPACE();
namespace amble::kernels::HWY_NAMESPACE {
namespace {

// A tile's fractions for one of its groups, each in both halves of a word.
struct alignas(64) Fractions : std::array<std::uint32_t, kCells> {};

// The tiles as their groups see them. Side 2g is group g on the left, and 2g + 1 on the right.
struct Sides {
  /// The sizes of a side's slopes, summed cell by cell.
  std::vector<Cells> sizes;
  /// For each group: what turns slopes into fractions, and what turns sums into gradients.
  std::vector<Quad> to_fraction;
  std::vector<Quad> to_gradient;
  /// Side s has the entries [starts[s], starts[s + 1]) of the two lists below.
  std::vector<std::uint32_t> starts;
  std::vector<Fractions> fractions;
  std::vector<const std::uint32_t*> others;
};

// Inlined, it would be looked up again in the loops, by a call that spills their registers.
HWY_NOINLINE Sides& own_sides() {
  thread_local Sides sides;
  return sides;
}

template <class Value>
Value* room_for(std::size_t count, std::vector<Value>& values) {
  if (values.size() < count) values.resize(count);
  return values.data();
}

// Multiplies the slopes by their rows' units, and counts and sums them by side.
HWY_INLINE void measure(std::span<const Quad> units, std::span<const Tile> tiles, Cells* slopes,
                        Sides& sides) {
  Cells* sizes = room_for(2 * units.size(), sides.sizes);
  std::fill_n(sizes, 2 * units.size(), Cells{});
  sides.starts.assign(2 * units.size() + 2, 0);
  std::uint32_t* counts = &sides.starts[2];
  for (const Tile tile : tiles) {
    float* as_left = floats(sizes[2 * tile.left]);
    float* as_right = floats(sizes[2 * tile.right + 1]);
    AMBLE_UNROLL for (std::size_t cell = 0; cell < kCells; cell += kLanes) {
      const Vec slope =
          hn::Mul(hn::Load(kFloats, floats(*slopes) + cell), units_of(units.data(), tile, cell));
      hn::Store(slope, kFloats, floats(*slopes) + cell);
      hn::Store(hn::Add(hn::Load(kFloats, as_left + cell), hn::Abs(slope)), kFloats, as_left + cell);
      hn::Store(hn::Add(hn::Load(kFloats, as_right + cell), hn::Abs(slope)), kFloats, as_right + cell);
    }
    ++counts[2 * tile.left];
    counts[2 * tile.right + 1] += tile.left != tile.right ? 1 : 0;
    ++slopes;
  }
  std::partial_sum(sides.starts.begin(), sides.starts.end(), sides.starts.begin());
}

HWY_INLINE void find_scales(std::span<const Quad> units, Sides& sides) {
  // For a row without slopes. Its inverse times kLargestFixed is still a float.
  constexpr float kLeastTotal = 1e-32F;
  // A fraction counts in units of 2^-15, and a sum is read from the upper half of a word.
  constexpr float kSumToFloat = 0x1p15F / 0x1p16F;
  Quad* to_fraction = room_for(units.size(), sides.to_fraction);
  Quad* to_gradient = room_for(units.size(), sides.to_gradient);
  for (std::size_t group = 0; group < units.size(); ++group) {
    const Cells& left = sides.sizes[2 * group];
    const Cells right = sides.sizes[2 * group + 1].transposed();
    const Quad total = ((left[0] + left[1]) + (left[2] + left[3])) +
                       ((right[0] + right[1]) + (right[2] + right[3])) + kLeastTotal;
    to_fraction[group] = kLargestFixed / total;
    to_gradient[group] = kSumToFloat / (to_fraction[group] * units[group]);
  }
}

HWY_INLINE void store_fractions(Vec slopes, Vec to_fraction, std::uint32_t* to) {
  const Vec fractions = hn::MulAdd(slopes, to_fraction, hn::Set(kFloats, kRounder));
  hn::Store(paired(fractions, fractions), kWords, to);
}

HWY_INLINE void list_by_side(FixedRows rows, std::span<const Tile> tiles, const Cells* slopes, Sides& sides) {
  const std::size_t stride = kGroup * packed_words(rows.width);
  const std::uint32_t unused = sides.starts.back();
  Fractions* fractions = room_for(unused + 1, sides.fractions);
  const std::uint32_t** others = room_for(unused + 1, sides.others);
  const Quad* to_fraction = sides.to_fraction.data();
  std::uint32_t* next = &sides.starts[1];
  for (const Tile tile : tiles) {
    // A group's tile with itself is symmetric, so its left side taken twice does for both.
    const std::uint32_t apart = tile.left != tile.right ? 1 : 0;
    const std::uint32_t left = next[2 * tile.left]++;
    const std::uint32_t right = std::array{unused, next[2 * tile.right + 1]}[apart];
    next[2 * tile.right + 1] += apart;
    others[left] = rows.words + tile.right * stride;
    others[right] = rows.words + tile.left * stride;
    const Vec times = hn::Set(kFloats, static_cast<float>(2 - apart));
    AMBLE_UNROLL for (std::size_t cell = 0; cell < kCells; cell += kLanes) {
      const Vec slope = hn::Mul(hn::Load(kFloats, floats(*slopes) + cell), times);
      store_fractions(slope, by_left(to_fraction[tile.left], cell), &fractions[left][cell]);
      store_fractions(slope, by_right(to_fraction[tile.right], cell), &fractions[right][cell]);
    }
    ++slopes;
  }
}

// The sums for one group's rows, over so many vectors of their columns.
template <std::size_t Vectors>
class GroupSums {
 public:
  HWY_INLINE GroupSums() {
    AMBLE_UNROLL for (auto& row : sums_) {
      AMBLE_UNROLL for (Pairs& sum : row) sum = hn::Zero(kWords);
    }
  }

  // The steps are those between the fractions of the group's own rows, and of the other group's.
  template <std::size_t OwnStep, std::size_t OtherStep>
  HWY_INLINE void add(const Fractions& fractions, const std::uint32_t* others) {
    // Unrolled, its additions would be regrouped into more partial sums than there are registers.
    _Pragma("GCC unroll 1") for (std::size_t other = 0; other < kGroup; ++other) {
      Pairs values[Vectors];  // NOLINT(*-avoid-c-arrays)
      AMBLE_UNROLL for (std::size_t at = 0; at < Vectors; ++at) {
        values[at] = hn::Load(kWords, others + (at * kGroup + other) * kLanes);
      }
      AMBLE_UNROLL for (std::size_t row = 0; row < kGroup; ++row) {
        const Pairs fraction = hn::Set(kWords, fractions[row * OwnStep + other * OtherStep]);
        AMBLE_UNROLL for (std::size_t at = 0; at < Vectors; ++at) {
          sums_[row][at] = add_fractions(fraction, values[at], sums_[row][at]);
        }
      }
    }
  }

  HWY_INLINE void store(const Quad& to_gradient, std::uint32_t* packed, std::size_t words) const {
    AMBLE_UNROLL for (std::size_t row = 0; row < kGroup; ++row) {
      const Vec scale = hn::Set(kFloats, to_gradient[row]);
      AMBLE_UNROLL for (std::size_t at = 0; at < Vectors; ++at) {
        const IntVec first = hn::BitCast(kInts, hn::And(sums_[row][at], hn::Set(kWords, 0xFFFF0000U)));
        const IntVec second = hn::BitCast(kInts, hn::ShiftLeft<16>(sums_[row][at]));
        store_packed(hn::Mul(hn::ConvertTo(kFloats, first), scale),
                     hn::Mul(hn::ConvertTo(kFloats, second), scale), packed + row * words + at * kLanes);
      }
    }
  }

 private:
  Pairs sums_[kGroup][Vectors];  // NOLINT(*-avoid-c-arrays)
};

// Covers a group's vectors of columns from `first` to `end`, in the widest blocks that fit.
template <std::size_t Vectors = kBlockVectors>
HWY_INLINE void write_group(const Sides& sides, std::size_t group, std::size_t first, std::size_t end,
                            std::uint32_t* packed, std::size_t words) {
  const std::uint32_t* starts = &sides.starts[2 * group];
  for (; first + Vectors <= end; first += Vectors) {
    GroupSums<Vectors> sums;
    const std::size_t word = first * kGroup * kLanes;
    for (std::size_t at = starts[0]; at < starts[1]; ++at)
      sums.template add<1, kGroup>(sides.fractions[at], sides.others[at] + word);
    for (std::size_t at = starts[1]; at < starts[2]; ++at)
      sums.template add<kGroup, 1>(sides.fractions[at], sides.others[at] + word);
    sums.store(sides.to_gradient[group], packed + first * kLanes, words);
  }
  if constexpr (Vectors > 1) {
    if (first < end) write_group<Vectors - 1>(sides, group, first, end, packed, words);
  }
}

}  // namespace

void tile_gradients(const FixedRows& rows, std::span<const Tile> tiles, Cells* slopes, std::uint32_t* packed,
                    Upcoming upcoming) {
  Sides& sides = own_sides();
  measure(rows.units, tiles, slopes, sides);
  find_scales(rows.units, sides);
  list_by_side(rows, tiles, slopes, sides);
  const std::size_t groups = rows.units.size();
  const std::size_t words = packed_words(rows.width);
  Fetcher fetcher(upcoming, groups);
  for (std::size_t group = 0; group < groups; ++group) {
    fetcher.step();
    if (group + 2 < groups) prefetch_for_writing(packed + (group + 2) * kGroup * words, kGroup * words);
    write_group(sides, group, 0, pair_vectors(rows.width), packed + group * kGroup * words, words);
  }
}

}  // namespace amble::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amble::kernels {

HWY_EXPORT(tile_gradients);

void tile_gradients(const FixedRows& rows, std::span<const Tile> tiles, Cells* slopes, std::uint32_t* packed,
                    Upcoming upcoming) {
  HWY_DYNAMIC_DISPATCH(tile_gradients)(rows, tiles, slopes, packed, upcoming);
}

}  // namespace amble::kernels
#endif
