#include "kernels/nearness.h"

#include "kernels/simd.h"
#include "kernels/targets.h"

#include <array>
#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/nearness.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace amble::kernels::HWY_NAMESPACE {
namespace {

// NOLINTBEGIN(*-avoid-c-arrays): std::array would drop the vector attributes
namespace hn = hwy::HWY_NAMESPACE;
using Sums = hn::ScalableTag<std::int32_t>;
constexpr Sums kSums;
constexpr hn::ScalableTag<float> kFloats;
constexpr std::size_t kLanes = hn::MaxLanes(kSums);
/// The sums of so many vectors by four rows stay in registers.
constexpr std::size_t kVectors = kLanes >= 16 ? 4 : 2;

#define AMBLE_UNROLL _Pragma("GCC unroll 16")

template <std::size_t Rows>
HWY_INLINE void multiply_pairs(const std::int16_t* const (&rows)[Rows], const std::int16_t* columns,
                               std::size_t pairs, hn::Vec<Sums> (&sums)[Rows * kVectors]) {
  hn::Vec<Sums> spare[Rows * kVectors];
  AMBLE_UNROLL for (std::size_t at = 0; at < Rows * kVectors; ++at) sums[at] = spare[at] = hn::Zero(kSums);
  for (std::size_t pair = 0; pair < pairs; ++pair, columns += 2 * kPanelWidth) {
    AMBLE_UNROLL for (std::size_t row = 0; row < Rows; ++row) {
#if HWY_TARGET == HWY_SCALAR
      AMBLE_UNROLL for (std::size_t at = 0; at < kVectors; ++at) {
        sums[row * kVectors + at].raw +=
            rows[row][2 * pair] * columns[2 * at] + rows[row][2 * pair + 1] * columns[2 * at + 1];
      }
#else
      constexpr hn::Repartition<std::int16_t, Sums> kShorts;
      std::int32_t both = 0;
      std::memcpy(&both, rows[row] + 2 * pair, sizeof both);
      const auto factors = hn::BitCast(kShorts, hn::Set(kSums, both));
      AMBLE_UNROLL for (std::size_t at = 0; at < kVectors; ++at) {
        const std::size_t sum = row * kVectors + at;
        sums[sum] = hn::ReorderWidenMulAccumulate(
            kSums, factors, hn::LoadU(kShorts, columns + 2 * at * kLanes), sums[sum], spare[sum]);
      }
#endif
    }
  }
  AMBLE_UNROLL for (std::size_t at = 0; at < Rows * kVectors; ++at) {
    sums[at] = hn::RearrangeToOddPlusEven(sums[at], spare[at]);
  }
}

template <std::size_t Rows>
HWY_INLINE Hit* find_in_panel(const Probe* probes, const std::uint32_t* named, const std::int16_t* panel,
                              std::size_t pairs, Hit* hits) {
  const std::int16_t* rows[Rows];
  AMBLE_UNROLL for (std::size_t row = 0; row < Rows; ++row) rows[row] = probes[named[row]].values;
  for (std::uint32_t first = 0; first < kPanelWidth; first += kVectors * kLanes) {
    hn::Vec<Sums> sums[Rows * kVectors];
    multiply_pairs(rows, panel + std::size_t{2} * first, pairs, sums);
    AMBLE_UNROLL for (std::size_t row = 0; row < Rows; ++row) {
      const auto bar = hn::Set(kSums, probes[named[row]].bar);
      auto most = sums[row * kVectors];
      AMBLE_UNROLL for (std::size_t at = 1; at < kVectors; ++at) most =
          hn::Max(most, sums[row * kVectors + at]);
      if (HWY_LIKELY(hn::AllTrue(kSums, hn::Lt(most, bar)))) continue;
      std::int32_t products[kVectors * kLanes];
      std::uint64_t reached = 0;
      AMBLE_UNROLL for (std::size_t at = 0; at < kVectors; ++at) {
        std::uint8_t bits[8] = {};
        hn::StoreMaskBits(kSums, hn::Not(hn::Lt(sums[row * kVectors + at], bar)), bits);
        hn::StoreU(sums[row * kVectors + at], kSums, products + at * kLanes);
        reached |= ((bits[0] | std::uint64_t{bits[1]} << 8U) & ((1U << kLanes) - 1)) << (at * kLanes);
      }
      for (; reached != 0; reached &= reached - 1) {
        const auto lane = static_cast<std::uint32_t>(std::countr_zero(reached));
        *hits++ = {named[row], first + lane, products[lane]};
      }
    }
  }
  return hits;
}

/// Writes the products of kVectors fixed rows with four rows, the four of each fixed row together.
HWY_INLINE void dot_block(const float* const* fixed, const float* const* rows, std::size_t width,
                          float* products) {
  constexpr std::size_t kCount = 4 * kVectors;
  decltype(hn::Zero(kFloats)) sums[kCount];
  AMBLE_UNROLL for (auto& sum : sums) sum = hn::Zero(kFloats);
  for (std::size_t column = 0; column < width; column += kLanes) {
    AMBLE_UNROLL for (std::size_t at = 0; at < kCount; ++at) {
      sums[at] = hn::MulAdd(hn::LoadU(kFloats, fixed[at / 4] + column),
                            hn::LoadU(kFloats, rows[at % 4] + column), sums[at]);
    }
  }
#if HWY_TARGET != HWY_SCALAR
  // Each fold adds neighbouring lanes, and so makes one vector of two.
  AMBLE_UNROLL for (std::size_t left = kCount / 2; left >= kCount / kLanes; left /= 2) {
    AMBLE_UNROLL for (std::size_t at = 0; at < left; ++at) {
      sums[at] = hn::Add(hn::ConcatEven(kFloats, sums[2 * at + 1], sums[2 * at]),
                         hn::ConcatOdd(kFloats, sums[2 * at + 1], sums[2 * at]));
    }
  }
#endif
  AMBLE_UNROLL for (std::size_t at = 0; at < kCount / kLanes; ++at) {
    hn::StoreU(sums[at], kFloats, products + at * kLanes);
  }
}
// NOLINTEND(*-avoid-c-arrays)

/// A last, short block repeats its last row.
template <std::size_t Count>
HWY_INLINE std::array<const float*, Count> block_of(std::span<const float* const> rows, std::size_t first) {
  std::array<const float*, Count> block;
  for (std::size_t at = 0; at < Count; ++at) block[at] = rows[HWY_MIN(first + at, rows.size() - 1)];
  return block;
}

}  // namespace

std::size_t find_hits(const Probe* probes, std::span<const std::uint32_t> named, const std::int16_t* panel,
                      std::size_t pairs, Hit* hits) {
  Hit* end = hits;
  std::size_t at = 0;
  for (; at + 4 <= named.size(); at += 4) end = find_in_panel<4>(probes, &named[at], panel, pairs, end);
  for (; at < named.size(); ++at) end = find_in_panel<1>(probes, &named[at], panel, pairs, end);
  return static_cast<std::size_t>(end - hits);
}

void dot_table(std::span<const float* const> fixed, std::span<const float* const> rows, std::size_t width,
               float* table, std::size_t stride) {
  std::array<float, 4 * kVectors> products;
  for (std::size_t row = 0; row < rows.size(); row += 4) {
    const auto four = block_of<4>(rows, row);
    for (const float* later : block_of<4>(rows, row + 8)) prefetch_row(later, width);
    for (std::size_t first = 0; first < fixed.size(); first += kVectors) {
      dot_block(block_of<kVectors>(fixed, first).data(), four.data(), width, products.data());
      for (std::size_t at = 0; at < kVectors && first + at < fixed.size(); ++at) {
        std::memcpy(table + (first + at) * stride + row, &products[4 * at], 4 * sizeof(float));
      }
    }
  }
}

}  // namespace amble::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amble::kernels {

HWY_EXPORT(find_hits);
HWY_EXPORT(dot_table);

std::size_t find_hits(const Probe* probes, std::span<const std::uint32_t> named, const std::int16_t* panel,
                      std::size_t pairs, Hit* hits) {
  return HWY_DYNAMIC_DISPATCH(find_hits)(probes, named, panel, pairs, hits);
}

void dot_table(std::span<const float* const> fixed, std::span<const float* const> rows, std::size_t width,
               float* table, std::size_t stride) {
  HWY_DYNAMIC_DISPATCH(dot_table)(fixed, rows, width, table, stride);
}

}  // namespace amble::kernels
#endif
