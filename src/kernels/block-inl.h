// The register block behind every matrix product here. Highway includes this once for each target.

#if defined(AMBLE_KERNELS_BLOCK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef AMBLE_KERNELS_BLOCK_INL_H
#undef AMBLE_KERNELS_BLOCK_INL_H
#else
#define AMBLE_KERNELS_BLOCK_INL_H
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace amble::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;
using Words = hn::RebindToUnsigned<Floats>;
using Vec = hn::Vec<Floats>;

inline constexpr Floats kFloats;
inline constexpr Words kWords;
inline constexpr std::size_t kLanes = hn::MaxLanes(kFloats);
inline constexpr bool kHas32Registers = HWY_ARCH_ARM_A64 || (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3);
/// The widest block whose sums and operands all stay in registers.
inline constexpr std::size_t kBlockVectors = kHas32Registers ? 4 : 2;

#define AMBLE_UNROLL _Pragma("GCC unroll 16")

/// Sums for four rows, each `Vectors` vectors wide.
template <std::size_t Vectors>
struct Block {
  Vec sums[4][Vectors];  // NOLINT(*-avoid-c-arrays): std::array would drop the vector attributes

  HWY_INLINE Block() {
    AMBLE_UNROLL for (std::size_t row = 0; row < 4; ++row) {  // NOLINT(modernize-loop-convert)
      AMBLE_UNROLL for (std::size_t at = 0; at < Vectors; ++at) sums[row][at] = hn::Zero(kFloats);
    }
  }

  /// Adds `operand` to each of the four rows, times that row's factor.
  HWY_INLINE void add(const float* operand, float first, float second, float third, float fourth) {
    Vec loaded[Vectors];  // NOLINT(*-avoid-c-arrays)
    AMBLE_UNROLL for (std::size_t at = 0; at < Vectors; ++at) {
      loaded[at] = hn::LoadU(kFloats, operand + at * kLanes);
    }
    const float factors[4] = {first, second, third, fourth};  // NOLINT(*-avoid-c-arrays)
    AMBLE_UNROLL for (std::size_t row = 0; row < 4; ++row) {
      const Vec factor = hn::Set(kFloats, factors[row]);
      AMBLE_UNROLL for (std::size_t at = 0; at < Vectors; ++at) {
        sums[row][at] = hn::MulAdd(factor, loaded[at], sums[row][at]);
      }
    }
  }
};

/// Covers a padded width with calls of `job.run<Vectors>(column)`, in the widest blocks that fit.
template <class Job>
HWY_INLINE void for_each_block(std::size_t width, const Job& job) {
  std::size_t column = 0;
  for (; column + kBlockVectors * kLanes <= width; column += kBlockVectors * kLanes) {
    job.template run<kBlockVectors>(column);
  }
  // Narrower vectors always divide a padded width.
  if constexpr (kLanes == 16) {
    if (width - column == 3 * kLanes) job.template run<3>(column);
    if (width - column == 2 * kLanes) job.template run<2>(column);
    if (width - column == kLanes) job.template run<1>(column);
  }
}

/// The upper halves of two floats in each word: gradients travel between a round's phases in 16 bits.
HWY_INLINE void store_packed(Vec first, Vec second, std::uint32_t* to) {
  const auto upper = hn::And(hn::BitCast(kWords, first), hn::Set(kWords, 0xFFFF0000U));
  hn::StoreU(hn::Or(upper, hn::ShiftRight<16>(hn::BitCast(kWords, second))), kWords, to);
}

HWY_INLINE Vec first_of_packed(const std::uint32_t* from) {
  return hn::BitCast(kFloats, hn::And(hn::LoadU(kWords, from), hn::Set(kWords, 0xFFFF0000U)));
}

HWY_INLINE Vec second_of_packed(const std::uint32_t* from) {
  return hn::BitCast(kFloats, hn::ShiftLeft<16>(hn::LoadU(kWords, from)));
}

HWY_INLINE float sum_of(Vec values) {
  return hn::GetLane(hn::SumOfLanes(kFloats, values));
}

}  // namespace amble::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
