#include "kernels/neural.h"

#include <numbers>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/neural.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "kernels/block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace amble::kernels::HWY_NAMESPACE {
namespace {

// MurmurHash3's finaliser over a counter, as a number in (0, 1].
HWY_INLINE Vec uniform(std::size_t counter, std::uint32_t key) {
  auto bits = hn::Mul(hn::Iota(kWords, static_cast<std::uint32_t>(counter)), hn::Set(kWords, 0x9E3779B9U));
  bits = hn::Add(bits, hn::Set(kWords, key));
  bits = hn::Mul(hn::Xor(bits, hn::ShiftRight<16>(bits)), hn::Set(kWords, 0x85EBCA6BU));
  bits = hn::Mul(hn::Xor(bits, hn::ShiftRight<13>(bits)), hn::Set(kWords, 0xC2B2AE35U));
  const Vec whole =
      hn::ConvertTo(kFloats, hn::BitCast(hn::RebindToSigned<Floats>(), hn::ShiftRight<8>(bits)));
  return hn::MulAdd(whole, hn::Set(kFloats, 0x1p-24F), hn::Set(kFloats, 0x1p-24F));
}

}  // namespace

// The Box-Muller transform.
void fill_gaussian(std::uint64_t key, std::span<float> values) {
  for (std::size_t at = 0; at < values.size(); at += 2 * kLanes) {
    const Vec log = hn::Log(kFloats, uniform(at, static_cast<std::uint32_t>(key)));
    const Vec radius = hn::Sqrt(hn::Abs(hn::Add(log, log)));
    const Vec angle = hn::Mul(uniform(at, static_cast<std::uint32_t>(key >> 32U)),
                              hn::Set(kFloats, 2 * std::numbers::pi_v<float>));
    hn::StoreU(hn::Mul(radius, hn::Cos(kFloats, angle)), kFloats, &values[at]);
    if (at + kLanes < values.size()) {
      hn::StoreU(hn::Mul(radius, hn::Sin(kFloats, angle)), kFloats, &values[at + kLanes]);
    }
  }
}

void leaky_relu(std::span<float> values) {
  for (std::size_t at = 0; at < values.size(); at += kLanes) {
    const Vec value = hn::LoadU(kFloats, &values[at]);
    hn::StoreU(hn::Max(value, hn::Mul(value, hn::Set(kFloats, kLeakySlope))), kFloats, &values[at]);
  }
}

void leaky_relu_backward(const float* outputs, std::span<float> pulls) {
  for (std::size_t at = 0; at < pulls.size(); at += kLanes) {
    const Vec pull = hn::LoadU(kFloats, &pulls[at]);
    const auto passed = hn::Gt(hn::LoadU(kFloats, outputs + at), hn::Zero(kFloats));
    hn::StoreU(hn::IfThenElse(passed, pull, hn::Mul(pull, hn::Set(kFloats, kLeakySlope))), kFloats,
               &pulls[at]);
  }
}

}  // namespace amble::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amble::kernels {

HWY_EXPORT(fill_gaussian);
HWY_EXPORT(leaky_relu);
HWY_EXPORT(leaky_relu_backward);

void fill_gaussian(std::uint64_t key, std::span<float> values) {
  HWY_DYNAMIC_DISPATCH(fill_gaussian)(key, values);
}

void leaky_relu(std::span<float> values) {
  HWY_DYNAMIC_DISPATCH(leaky_relu)(values);
}

void leaky_relu_backward(const float* outputs, std::span<float> pulls) {
  HWY_DYNAMIC_DISPATCH(leaky_relu_backward)(outputs, pulls);
}

}  // namespace amble::kernels
#endif
