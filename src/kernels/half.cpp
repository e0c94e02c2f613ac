#include "kernels/half.h"

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/half.cpp"
#include <hwy/foreach_target.h>

#include "kernels/half-inl.h"

HWY_BEFORE_NAMESPACE();
namespace amble::kernels::HWY_NAMESPACE {

void widen(const float* stored, std::size_t width, float* values) {
  for (std::size_t column = 0; column < width; column += kLanes) {
    hn::StoreU(load_half(stored, column), kFloats, values + column);
  }
}

void narrow(const float* values, std::size_t width, float* stored) {
  for (std::size_t column = 0; column < width; column += kLanes) {
    store_half(hn::LoadU(kFloats, values + column), hn::Set(kWords, (kDroppedBits + 1) / 2), stored, column);
  }
}

}  // namespace amble::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amble::kernels {

HWY_EXPORT(widen);
HWY_EXPORT(narrow);

void widen(const float* stored, std::size_t width, float* values) {
  HWY_DYNAMIC_DISPATCH(widen)(stored, width, values);
}

void narrow(const float* values, std::size_t width, float* stored) {
  HWY_DYNAMIC_DISPATCH(narrow)(values, width, stored);
}

}  // namespace amble::kernels
#endif
