// Loads and stores of half precision. Highway includes this once for each target.

#if defined(AMBLE_KERNELS_HALF_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef AMBLE_KERNELS_HALF_INL_H
#undef AMBLE_KERNELS_HALF_INL_H
#else
#define AMBLE_KERNELS_HALF_INL_H
#endif

#include "kernels/block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace amble::kernels::HWY_NAMESPACE {

inline constexpr hn::Rebind<hwy::float16_t, Floats> kHalves;
/// The bits of a float that a half has no room for.
inline constexpr std::uint32_t kDroppedBits = 0x1FFF;

HWY_INLINE Vec load_half(const float* stored, std::size_t column) {
  return hn::PromoteTo(kFloats, hn::LoadU(kHalves, reinterpret_cast<const hwy::float16_t*>(stored) + column));
}

/// Rounds away from zero where the dropped bits and `lift` overflow. Doing so here leaves nothing for the
/// conversion to round, which some targets would do and others not.
HWY_INLINE void store_half(Vec values, hn::Vec<Words> lift, float* stored, std::size_t column) {
  const Vec largest = hn::Set(kFloats, 65504.0F);
  const auto bits = hn::BitCast(kWords, hn::Min(hn::Max(values, hn::Neg(largest)), largest));
  const Vec rounded = hn::BitCast(kFloats, hn::AndNot(hn::Set(kWords, kDroppedBits), hn::Add(bits, lift)));
  hn::StoreU(hn::DemoteTo(kHalves, rounded), kHalves, reinterpret_cast<hwy::float16_t*>(stored) + column);
}

}  // namespace amble::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
