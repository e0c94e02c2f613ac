#include "kernels/neural.h"

#include <algorithm>
#include <limits>
#include <numbers>

#include "kernels/simd.h"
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
  constexpr std::uint32_t kSpread = 0x9E3779B9U;
  // An Iota from anywhere but a constant goes through memory.
  auto bits = hn::Add(hn::Mul(hn::Iota(kWords, 0), hn::Set(kWords, kSpread)),
                      hn::Set(kWords, key + static_cast<std::uint32_t>(counter) * kSpread));
  bits = hn::Mul(hn::Xor(bits, hn::ShiftRight<16>(bits)), hn::Set(kWords, 0x85EBCA6BU));
  bits = hn::Mul(hn::Xor(bits, hn::ShiftRight<13>(bits)), hn::Set(kWords, 0xC2B2AE35U));
  const Vec whole =
      hn::ConvertTo(kFloats, hn::BitCast(hn::RebindToSigned<Floats>(), hn::ShiftRight<8>(bits)));
  return hn::MulAdd(whole, hn::Set(kFloats, 0x1p-24F), hn::Set(kFloats, 0x1p-24F));
}

// A polynomial, with its highest power's factor first.
template <std::size_t Count>
HWY_INLINE Vec series(Vec value,
                      const float (&factors)[Count]) {  // NOLINT(*-avoid-c-arrays): deduces the count
  Vec sum = hn::Set(kFloats, factors[0]);
  AMBLE_UNROLL for (std::size_t at = 1; at < Count; ++at) sum =
      hn::MulAdd(sum, value, hn::Set(kFloats, factors[at]));
  return sum;
}

constexpr float kNoiseShare = 1 / std::numbers::sqrt2_v<float>;

HWY_INLINE Vec leaky(Vec value) {
  return hn::Max(value, hn::Mul(value, hn::Set(kFloats, kLeakySlope)));
}

HWY_INLINE void add_product(Vec factor, Vec value, float* to) {
  hn::StoreU(hn::MulAdd(factor, value, hn::LoadU(kFloats, to)), kFloats, to);
}

struct RowAddition {
  const float* from;
  float factor;
  float* to;

  template <std::size_t Vectors>
  HWY_INLINE void run(std::size_t column) const {
    AMBLE_UNROLL for (std::size_t at = 0; at < Vectors * kLanes; at += kLanes) {
      add_product(hn::Set(kFloats, factor), hn::LoadU(kFloats, from + column + at), to + column + at);
    }
  }
};

HWY_INLINE float dot_rows(const float* first, const float* second, std::size_t width) {
  Vec sums = hn::Zero(kFloats);
  for (std::size_t at = 0; at < width; at += kLanes) {
    sums = hn::MulAdd(hn::LoadU(kFloats, first + at), hn::LoadU(kFloats, second + at), sums);
  }
  return sum_of(sums);
}

}  // namespace

// The Box-Muller transform. In one loop, each step would wait for the one before.
void fill_gaussian(std::uint64_t key, std::span<float> values) {
  for (std::size_t at = 0; at < values.size(); at += 2 * kLanes) {
    hn::StoreU(hn::Log(kFloats, uniform(at, static_cast<std::uint32_t>(key))), kFloats, &values[at]);
  }
  for (std::size_t at = 0; at < values.size(); at += 2 * kLanes) {
    const Vec log = hn::LoadU(kFloats, &values[at]);
    const Vec radius = hn::Sqrt(hn::Abs(hn::Add(log, log)));
    const Vec turn = uniform(at, static_cast<std::uint32_t>(key >> 32U));
    // The sine and cosine of half an angle in (-pi, pi], by series that are right to 4e-6.
    const Vec half =
        hn::Mul(hn::Sub(turn, hn::Set(kFloats, 0.5F)), hn::Set(kFloats, std::numbers::pi_v<float>));
    const Vec square = hn::Mul(half, half);
    const Vec sine = hn::Mul(half, series(square, {1.0F / 362880, -1.0F / 5040, 1.0F / 120, -1.0F / 6, 1}));
    const Vec cosine = series(square, {-1.0F / 3628800, 1.0F / 40320, -1.0F / 720, 1.0F / 24, -0.5F, 1});
    const Vec reach = hn::Mul(hn::Add(radius, radius), sine);
    hn::StoreU(hn::NegMulAdd(reach, sine, radius), kFloats, &values[at]);
    if (at + kLanes < values.size()) hn::StoreU(hn::Mul(reach, cosine), kFloats, &values[at + kLanes]);
  }
}

void leaky_relu(std::span<float> values) {
  for (std::size_t at = 0; at < values.size(); at += kLanes) {
    hn::StoreU(leaky(hn::LoadU(kFloats, &values[at])), kFloats, &values[at]);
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

void activate_noisy_rows(std::span<const NoisyRow> noisy, const float* const* rows, std::size_t width,
                         float* outputs) {
  for (const NoisyRow row : noisy) {
    const float* signal = rows[row.signal];
    const float* plus = rows[row.plus];
    const float* minus = rows[row.minus];
    for (std::size_t at = 0; at < width; at += kLanes) {
      const Vec noise = hn::Sub(hn::LoadU(kFloats, plus + at), hn::LoadU(kFloats, minus + at));
      const Vec sum = hn::MulAdd(noise, hn::Set(kFloats, kNoiseShare), hn::LoadU(kFloats, signal + at));
      hn::StoreU(leaky(sum), kFloats, outputs + at);
    }
    outputs += width;
  }
}

void noisy_rows_backward(std::span<const NoisyRow> noisy, const float* pulls, std::size_t width,
                         float* row_pulls) {
  for (const NoisyRow row : noisy) {
    for_each_block(width, RowAddition{pulls, 1, row_pulls + row.signal * width});
    for_each_block(width, RowAddition{pulls, kNoiseShare, row_pulls + row.plus * width});
    for_each_block(width, RowAddition{pulls, -kNoiseShare, row_pulls + row.minus * width});
    pulls += width;
  }
}

void score_pairs(std::span<const RowPair> pairs, std::size_t width, float* scores) {
  for (const auto& [first, second] : pairs) *scores++ += dot_rows(first.values, second.values, width);
}

void descend_pairs(std::span<const RowPair> pairs, const float* slopes, std::size_t width) {
  for (const auto& [first, second] : pairs) {
    const float slope = *slopes++;
    if (first.descent != nullptr) for_each_block(width, RowAddition{second.values, slope, first.descent});
    if (second.descent != nullptr) for_each_block(width, RowAddition{first.values, slope, second.descent});
  }
}

void softmax_odds(const float* from, const float* table, std::size_t width,
                  std::span<const std::uint32_t> rows, float* odds) {
  float best = std::numeric_limits<float>::lowest();
  for (std::size_t at = 0; at < rows.size(); ++at) {
    odds[at] = dot_rows(from, table + rows[at] * width, width);
    best = std::max(best, odds[at]);
  }
  for (std::size_t at = 0; at < rows.size(); at += kLanes) {
    const Vec below = hn::Sub(hn::LoadU(kFloats, odds + at), hn::Set(kFloats, best));
    const Vec bounded = hn::Min(hn::Max(below, hn::Set(kFloats, -60.0F)), hn::Zero(kFloats));
    hn::StoreU(hn::Exp(kFloats, bounded), kFloats, odds + at);
  }
}

}  // namespace amble::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amble::kernels {

HWY_EXPORT(fill_gaussian);
HWY_EXPORT(leaky_relu);
HWY_EXPORT(leaky_relu_backward);
HWY_EXPORT(activate_noisy_rows);
HWY_EXPORT(noisy_rows_backward);
HWY_EXPORT(score_pairs);
HWY_EXPORT(descend_pairs);
HWY_EXPORT(softmax_odds);

void fill_gaussian(std::uint64_t key, std::span<float> values) {
  HWY_DYNAMIC_DISPATCH(fill_gaussian)(key, values);
}

void leaky_relu(std::span<float> values) {
  HWY_DYNAMIC_DISPATCH(leaky_relu)(values);
}

void leaky_relu_backward(const float* outputs, std::span<float> pulls) {
  HWY_DYNAMIC_DISPATCH(leaky_relu_backward)(outputs, pulls);
}

void activate_noisy_rows(std::span<const NoisyRow> noisy, const float* const* rows, std::size_t width,
                         float* outputs) {
  HWY_DYNAMIC_DISPATCH(activate_noisy_rows)(noisy, rows, width, outputs);
}

void noisy_rows_backward(std::span<const NoisyRow> noisy, const float* pulls, std::size_t width,
                         float* row_pulls) {
  HWY_DYNAMIC_DISPATCH(noisy_rows_backward)(noisy, pulls, width, row_pulls);
}

void score_pairs(std::span<const RowPair> pairs, std::size_t width, float* scores) {
  HWY_DYNAMIC_DISPATCH(score_pairs)(pairs, width, scores);
}

void descend_pairs(std::span<const RowPair> pairs, const float* slopes, std::size_t width) {
  HWY_DYNAMIC_DISPATCH(descend_pairs)(pairs, slopes, width);
}

void softmax_odds(const float* from, const float* table, std::size_t width,
                  std::span<const std::uint32_t> rows, float* odds) {
  HWY_DYNAMIC_DISPATCH(softmax_odds)(from, table, width, rows, odds);
}

}  // namespace amble::kernels
#endif
